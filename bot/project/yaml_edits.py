"""Adding to the text of a YAML mapping, leaving every other character as its author typed it.

A round trip through the library would re-indent the file and move its comments.
"""

import json
import re
from collections.abc import Sequence
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, SequenceNode

from ..yaml_files import dump_yaml


def with_items(text: str, key: str, items: Sequence[Any]) -> str:
    """The text with `items` at the end of the top-level list `key`."""
    found = _find(text, key)
    if found is None or not isinstance(node := found[1], SequenceNode):
        return with_value(text, key, list(items))
    if node.flow_style:
        return _in_brackets(text, node, items)
    # An anchor, if there is one, comes before the first dash.
    margin = re.compile(r"^( *)-", re.MULTILINE).search(text, _line_start(text, node))
    assert margin
    at = _line_end(text, _end(node))
    return text[:at] + indent(dump_yaml(list(items)), margin[1]) + text[at:]


def with_entries(text: str, key: str, entries: dict[str, Any]) -> str:
    """The text with `entries` at the end of the top-level mapping `key`."""
    found = _find(text, key)
    if found is None or not isinstance(node := found[1], MappingNode):
        return with_value(text, key, entries)
    if node.flow_style:
        return _in_brackets(text, node, entries)
    at, margin = _line_end(text, _end(node)), " " * node.value[0][0].start_mark.column
    return text[:at] + indent(dump_yaml(entries), margin) + text[at:]


def with_value(text: str, key: str, value: Any) -> str:
    """The text with a top-level `key` that was absent or empty."""
    block = "" if value is None else indent(dump_yaml(value), "  ")
    found = _find(text, key)
    if found is None:
        return text + "\n" * bool(text.strip()) + f"{key}:\n{block}"
    start = found[0].end_mark.index
    end = _line_end(text, start)
    return text[:start] + re.sub(r"^: +(null|~)", ":", text[start:end]) + block + text[end:]


def wrapped(text: str, key: str, value: dict[str, Any], inner_key: str) -> str:
    """The text with `value` under the top-level `key`, and what was there under `inner_key`."""
    found = _find(text, key)
    assert found
    start, end = found[0].end_mark.index, _line_end(text, _end(found[1]))
    block = indent(dump_yaml(value) + inner_key + text[start:end], "  ")
    return f"{text[:start]}:\n{block}{text[end:]}"


def _in_brackets(text: str, node: CollectionNode, added: Any) -> str:
    at = _last_end(node) if node.value else node.start_mark.index + 1
    return text[:at] + ", " * bool(node.value) + json.dumps(added)[1:-1] + text[at:]


def _find(text: str, key: str) -> tuple[Node, Node] | None:
    root = YAML(typ="safe", pure=True).compose(text)
    pairs = root.value if isinstance(root, MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def _end(node: Node) -> int:
    """Where its last value ends. A block's own end lies past the comments that follow it."""
    if not isinstance(node, CollectionNode) or node.flow_style:
        return node.end_mark.index
    return _last_end(node)


def _last_end(node: CollectionNode) -> int:
    last = node.value[-1]
    if isinstance(last, tuple):
        key, value = last
        return key.end_mark.index if value.value == "" else max(map(_end, last))
    return _end(last)


def _line_start(text: str, node: Node) -> int:
    return text.rfind("\n", 0, node.start_mark.index) + 1


def _line_end(text: str, index: int) -> int:
    return text.index("\n", index - 1) + 1

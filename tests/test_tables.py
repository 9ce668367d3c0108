import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_attune import AttuneError
from rasa_attune.resources import PROMPTS
from rasa_attune.tables import MAX_MESSAGE_CHARACTERS, read_messages, read_text

MESSAGES = ["Where’s my £5, Zoë?", 'It said "sent"; it was not']
CSV = 'id,text\n1,"Where’s my £5, Zoë?"\n2,"It said ""sent""; it was not"\n'


def read(folder, name, content, column=None):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_messages([path], column))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.CSV", CSV.replace("id,text", "ID, Text ")),
        ("a.csv", CSV.encode("utf-8-sig")),
        ("a.csv", CSV.encode("utf-16")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv", CSV.replace("\n", "\r\n")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", CSV.replace("\n", "\n,\n\n")),
        ("a.csv", "Chats of May,\n\n" + CSV),
        ("a.csv", CSV.replace("id,", "id;").replace("1,", "1;").replace("2,", "2;")),
        ("a.tsv", "message\tid\n" + "".join(f"{m}\t1\n" for m in MESSAGES)),
        ("a.jsonl", "".join(json.dumps({"Text": m}) + "\n\n" for m in MESSAGES)),
        ("a.txt", "\r\n\r\n".join(MESSAGES).encode("utf-8-sig")),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_messages(tmp_path, name, content):
    assert read(tmp_path, name, content) == MESSAGES


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,words\n1,hi\n", "no header names a column 'text'"),
        ("a.csv", "text,id\nhi,1\nwell, no,2\n", "line 3: 3 cells under 2 columns"),
        ("a.csv", 'text\nhi\n"never closed\nmore\n', "line 3"),
        ("a.csv", "text,Text\na,b\n", "two columns named 'text'"),
        ("a.jsonl", '{"text": "hi"}\n{"text": oops}\n', "line 2: expected one JSON object"),
        ("a.jsonl", '{"text": 7}\n', "line 1"),
        ("a.jsonl", "[" * 100_000, "line 1"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ("a.txt", "x" * (MAX_MESSAGE_CHARACTERS + 1), "line 1: the message is over"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(AttuneError, match=cause):
        read(tmp_path, name, content)


def test_the_text_column_can_be_named(tmp_path):
    assert read(tmp_path, "a.csv", "text,Customer said\nx,hi\n", "customer said") == ["hi"]


@given(
    messages=st.lists(st.text('ab é😀,;|\t"\n', min_size=1).map(lambda s: f"x{s}x")),
    delimiter=st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path_factory, messages, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["id", "text"], *enumerate(messages)])
    assert list(read_messages([path])) == messages


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "utf8.txt"
    for whole in (text, (PROMPTS / "vocabulary.yml").read_text("utf-8") + text):
        path.write_bytes(whole.encode())
        assert read_text(path) == whole

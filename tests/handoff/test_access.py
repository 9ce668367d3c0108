"""Who may call what, and the limits on everyone."""

import base64
import json
import re
import time
from urllib.parse import quote

import jwt
import pytest
from fastapi.testclient import TestClient
from handoff.people import Caller

SECRET = "a secret of at least thirty-two characters"
CHAT, CASE = "/api/chats/{chat_id}", "/api/escalations/{id}"
CONVERSATION = "/api/conversations/{chat_id}"
ROUTES = {
    "anyone": """
        GET /livez  GET /readyz  GET /healthz  GET /api/site  POST /api/chats  POST /api/session""",
    "customer": f"""
        GET {CHAT}/messages  POST {CHAT}/messages  POST {CHAT}/typing  POST {CHAT}/contact
        POST {CHAT}/rating  POST {CHAT}/close  POST {CHAT}/voice
        GET {CHAT}/messages/{{seq}}/audio""",
    "agent": f"""
        GET /api/session  PATCH /api/session  POST /api/session/password  GET /api/changes
        GET /api/staff  GET /api/canned  GET /api/escalations  POST /api/escalations/next
        POST {CASE}/claim  POST {CASE}/messages  POST {CASE}/typing  POST {CASE}/warn
        POST {CASE}/needless  POST {CASE}/end  POST {CASE}/transfer  POST {CASE}/resolve
        GET {CONVERSATION}  POST {CONVERSATION}/notes  GET {CONVERSATION}/summary
        GET {CONVERSATION}/draft  GET {CONVERSATION}/messages/{{seq}}/explanation
        GET {CONVERSATION}/messages/{{seq}}/audio
        PUT {CONVERSATION}/messages/{{seq}}/correction  DELETE /api/session""",
    "supervisor": f"""
        GET /api/conversations  POST {CONVERSATION}/takeover  GET /api/stats  GET /api/log
        GET /api/exports/log.csv  GET /api/exports/escalations.csv  GET /metrics
        GET /api/exports/corrections.jsonl  POST /api/staff  PATCH /api/staff/{{name}}
        POST /api/staff/{{name}}/password  DELETE /api/staff/{{name}}  POST /api/canned
        DELETE /api/canned/{{id}}  DELETE {CONVERSATION}  DELETE /api/customers/{{customer_id}}""",
}
AUDIENCES = {
    tuple(route.split()): audience
    for audience, routes in ROUTES.items()
    for route in re.findall(r"\S+ /\S+", routes)
}
ALLOWED = {
    "signed out": ["anyone"],
    "another customer": ["anyone"],
    "customer": ["anyone", "customer"],
    "agent": ["anyone", "agent"],
    "supervisor": ["anyone", "agent", "supervisor"],
}


def sign_in(office, member):
    browser = TestClient(office.app)
    answer = browser.post("/api/session", json={"name": member.name, "password": member.password})
    return browser, answer


def signed(secret=SECRET, **claims):
    return jwt.encode({"sub": "c-1", "exp": time.time() + 600, **claims}, secret)


def test_the_table_lists_every_route(office):
    paths = office.http.get("/openapi.json").json()["paths"]
    assert {(method.upper(), path) for path in paths for method in paths[path]} == set(AUDIENCES)


@pytest.mark.parametrize("role", ALLOWED)
def test_every_route_as_each_role(office, role):
    customer = office.customer("aggression")
    callers = {
        "signed out": Caller(office.http, None),
        "another customer": office.customer(),
        "customer": customer,
        "agent": office.staff("ann"),
        "supervisor": office.staff("sue", "supervisor"),
    }
    office.staff("bob")
    # Signing out comes last, for it ends the caller's token.
    for method, path in sorted(AUDIENCES, key=lambda route: route == ("DELETE", "/api/session")):
        url = path.format(chat_id=customer.id, id=1, seq=2, name="bob", customer_id="c-1")
        body = {"id": "1", "text": "hello", "contact": "ada@example.com", "score": 5}
        status = office.http.request(
            method, url, params={"id": "1"}, json=body, headers=callers[role].headers
        ).status_code
        audience = AUDIENCES[method, path]
        if audience in ALLOWED[role]:
            assert status in (200, 404, 409, 422), (method, path)
        else:
            assert status == (403 if (role, audience) == ("agent", "supervisor") else 401), path


@pytest.mark.parametrize(
    "odd",
    ["\0\ud800%_'\"\\{0}", "", 10**30, float("nan"), None, [{"a": []}]],
    ids=ascii,
)
def test_no_odd_value_in_any_field_breaks_a_route(open_office, odd):
    office = open_office(desk={"customer_secret": SECRET})
    customer, sue = office.customer("aggression"), office.staff("sue", "supervisor")
    sue.claim(customer.id)
    document = office.http.get("/openapi.json").json()
    fields = {
        name
        for model in document["components"]["schemas"].values()
        for name in model.get("properties", ())
    }
    in_url = quote(str(odd), safe="", errors="surrogatepass")
    real = {"chat_id": customer.id, "id": 1, "seq": 1, "name": "nobody", "customer_id": "c-1"}
    sound = {"id": "1", "text": "hi", "contact": "a", "score": 1, "title": "a", "name": "ann"}
    texts = {name: odd for name in fields if name not in ("score", "role", "capacity", "teams")}
    # What ends the case, the chat or the session comes last.
    endings = [("POST", f"{CASE}/{action}") for action in ("transfer", "resolve", "end")]
    endings += [("POST", f"{CHAT}/close"), ("DELETE", CONVERSATION), ("DELETE", "/api/session")]
    for method, path in [route for route in AUDIENCES if route not in endings] + endings:
        caller = customer if AUDIENCES[method, path] == "customer" else sue
        headers = {"Content-Type": "application/json", **caller.headers}
        parameters = document["paths"][path][method.lower()].get("parameters", [])
        url = path.format(**real)
        tries = [(path.format(**dict.fromkeys(real, in_url)), sound)]
        tries += [(f"{url}?{p['name']}={in_url}", sound) for p in parameters if p["in"] == "query"]
        if method != "GET":
            tries += [(url, body) for body in (odd, sound | texts, dict.fromkeys(fields, odd))]
        for address, body in tries:
            answer = office.http.request(method, address, content=json.dumps(body), headers=headers)
            assert answer.status_code < 500, (method, address)
    assert office.http.get(f"/static/{in_url}").status_code == 404


def test_a_cookie_needs_its_csrf_token_and_expires(office):
    browser, answer = sign_in(office, office.staff("ann"))
    assert {"httponly", "samesite=strict"} <= set(answer.headers["set-cookie"].lower().split("; "))
    csrf = {"X-CSRF-Token": answer.json()["csrf"]}
    for (method, path), audience in AUDIENCES.items():
        if method != "GET" and audience == "agent":
            url = path.format(chat_id="chat", id=1, seq=1)
            assert browser.request(method, url, json={}).status_code == 403, path
    assert browser.patch("/api/session", json={}, headers=csrf).status_code == 200
    elsewhere = {"Sec-Fetch-Site": "cross-site", **csrf}
    assert browser.patch("/api/session", json={}, headers=elsewhere).status_code == 403
    office.wait(12 * 3600)
    assert browser.get("/api/session").status_code == 401


def test_failed_sign_ins_are_limited_and_good_ones_are_not(open_office):
    office = open_office(desk={"sign_ins_per_minute": 2})
    ann = office.staff("ann")
    assert [sign_in(office, ann)[1].status_code for _ in range(3)] == [200] * 3
    for name in ("ann", "nobody"):
        tries = [
            office.http.post("/api/session", json={"name": name, "password": "x"}) for _ in "123"
        ]
        assert [answer.status_code for answer in tries] == [401, 401, 429]
    assert sign_in(office, ann)[1].headers["Retry-After"] == "60"
    office.wait(60)
    assert sign_in(office, ann)[1].status_code == 200


def test_a_new_password_ends_other_sessions(office):
    ann = office.staff("ann")
    browser, _ = sign_in(office, ann)
    for current, new, status in (("wrong", "x" * 12, 403), (ann.password, "short", 422)):
        assert (
            ann.call("POST", "session/password", {"current": current, "new": new}).status_code
            == status
        )
    ann.ok("POST", "session/password", {"current": ann.password, "new": "a much better one"})
    assert browser.get("/api/session").status_code == sign_in(office, ann)[1].status_code == 401
    ann.password = "a much better one"
    assert sign_in(office, ann)[1].status_code == ann.call("GET", "session").status_code == 200


def test_supervisors_manage_accounts_but_one_must_remain(office):
    sue = office.staff("sue", "supervisor")
    assert sue.call("DELETE", "staff/sue").status_code == 409
    assert sue.call("PATCH", "staff/sue", {"role": "agent"}).status_code == 409
    assert sue.call("POST", "staff", {"name": "<b>"}).status_code == 422
    made = sue.ok("POST", "staff", {"name": "Zoë O'Neil", "role": "supervisor"})
    assert sue.call("POST", "staff", {"name": made["name"]}).status_code == 409
    assert TestClient(office.app).post("/api/session", json=made).json()["role"] == "supervisor"
    sue.ok("PATCH", "staff/sue", {"role": "agent"})
    assert sue.call("GET", "log").status_code == 403


def test_a_signed_customer_id_links_chats(open_office):
    office = open_office(desk={"customer_secret": SECRET})
    earlier = office.customer("hello", signed=signed())
    now = office.customer("requested", signed=signed(name="Ada"))
    stranger = office.customer("hello", signed=signed(sub="c-2"))
    ann = office.staff("ann")
    seen = ann.read(now.id)
    assert seen["customer"] == {"id": "c-1", "name": "Ada"}
    assert [(chat["id"], chat["preview"]) for chat in seen["earlier"]] == [(earlier.id, "hello")]
    assert (
        ann.read(earlier.id) and ann.call("GET", f"conversations/{stranger.id}").status_code == 403
    )

    unsigned = jwt.encode({"sub": "c-1", "exp": time.time() + 600}, None, "none")
    everlasting = jwt.encode({"sub": "c-1"}, SECRET)
    deep = base64.urlsafe_b64encode(b"[" * 9000).decode() + ".e30.e30"
    for bad in ("c-1", signed(SECRET.upper()), signed(exp=1), unsigned, everlasting, deep):
        assert office.http.post("/api/chats", json={"customer": bad}).status_code == 401


def test_messages_and_new_chats_are_limited_in_rate(open_office):
    office = open_office(desk={"messages_per_minute": 2, "chats_per_minute": 1})
    customer = office.customer()
    assert office.http.post("/api/chats").status_code == 429
    assert [customer.send("hello", id).status_code for id in "1213"] == [200, 200, 200, 429]
    office.wait(60)
    assert customer.say("hello", "3") and office.customer()


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"id": "1", "text": " "}', 422, "empty"),
        ('{"text": "hello"}', 422, "id"),
        ('{"id": "1", "text": ["hello"]}', 422, "text"),
        ('{"id": "1"', 422, "body"),
        ("[" * 20_000, 400, "body"),
        (f'{{"id": "1", "text": "{"a" * 4001}"}}', 413, "4000 characters"),
        ("a" * 100_000, 413, "bytes"),
    ],
    ids=["blank", "no id", "not text", "cut off", "deep", "long", "huge"],
)
def test_a_bad_message_is_refused_with_its_cause(office, body, status, cause):
    customer = office.customer()
    headers = {"Content-Type": "application/json", **customer.headers}
    answer = office.http.post(f"/api/chats/{customer.id}/messages", content=body, headers=headers)
    assert answer.status_code == status and cause in answer.json()["detail"]
    assert customer.texts() == []


def test_any_text_is_kept_as_text_less_its_card_numbers(office):
    customer = office.customer()
    body = r'{"id": "\u0000", "text": "<b>\u0000\ud83d 😀 %s 4111111111111111"}'
    headers = {"Content-Type": "application/json", **customer.headers}
    office.http.post(f"/api/chats/{customer.id}/messages", content=body, headers=headers)
    assert customer.texts("customer") == ["<b>\ufffd\ufffd 😀 %s ••••••••••••1111"]


def test_only_the_chat_page_may_be_framed(open_office):
    office = open_office(desk={"embed_origins": ["https://shop.example"]})
    for path, allowed in (("/", "'self' https://shop.example"), ("/console", "'none'")):
        policy = office.http.get(path).headers["Content-Security-Policy"]
        assert policy.endswith(f"frame-ancestors {allowed}") and "script-src 'self';" in policy

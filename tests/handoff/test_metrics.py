from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families

from rasa_attune.desk.metrics import drift
from rasa_attune.escalation.store import Store

TOKEN = "what Prometheus would send"
MIXES = st.dictionaries(st.sampled_from("abcd"), st.integers(1, 99), min_size=1).map(Counter)


def scraped(http, token=TOKEN):
    answer = http.get("/metrics", headers={"Authorization": f"Bearer {token}"})
    families = text_string_to_metric_families(answer.raise_for_status().text)
    return {
        " ".join([sample.name.removeprefix("attune_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_add_up_what_every_process_counted(open_office):
    office = open_office(desk={"metrics_token": TOKEN})
    office.rasa.store = Store(office.settings, office.store.clock)
    office.customer("hello", "upset aggression")
    office.rasa.up = False
    office.customer("anyone?")
    office.now += 30
    for store in (office.store, office.rasa.store):
        store.save_meter()
        store.save_meter()
    expected = {
        "turns_total": 2,
        "emotions_total neutral": 1,
        "emotions_total frustration": 1,
        "escalations_total aggression": 1,
        "fallbacks_total delayed": 1,
        "reading_scores_bucket 0.8 upset": 1,
        "reading_scores_bucket 0.9 upset": 2,
        "reading_scores_sum upset": 0.9,
        "stage_seconds_count whole": 3,
        "open_escalations queued": 1,
        "queue_age_seconds": 30,
        "backlog_messages": 1,
        "backlog_age_seconds": 30,
        "rasa_up": 0,
    }
    found = scraped(office.http)
    assert {name: found[name] for name in expected} == expected
    assert "emotion_drift" not in found
    statuses = [office.http.get(path).status_code for path in ("/readyz", "/healthz")]
    assert statuses == [200, 503]


def test_the_metrics_token_opens_nothing_else(open_office):
    office = open_office(desk={"metrics_token": TOKEN})
    for path, token in (("/api/escalations", TOKEN), ("/metrics", TOKEN + "x")):
        answer = office.http.get(path, headers={"Authorization": f"Bearer {token}"})
        assert answer.status_code == 401


def test_drift_compares_the_readings_with_those_of_a_day_ago(open_office):
    office = open_office(desk={"metrics_token": TOKEN})
    for texts in (["calm"] * 4, ["calm"] * 3 + ["upset"]):
        office.now += 86_401
        for number, text in enumerate(texts * 50):
            office.rasa.turn(f"{office.now} {number}", text)
    assert scraped(office.http)["emotion_drift"] == 0.25


@given(MIXES, MIXES)
def test_drift_is_a_share_that_ignores_volume(one, other):
    assert drift(one, one + one) == 0
    assert 0 <= drift(one, other) <= 1 + 1e-9
    assert abs(drift(one, other) - drift(other, one)) < 1e-9

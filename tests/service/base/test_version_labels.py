from prometheus_client import CollectorRegistry, Counter

from speedbonbon.service.base.version_labels import MOST_VERSIONS, PLAYERS_NEEDED, VersionLabels


def test_the_label_is_bounded_and_a_new_release_still_gets_one():
    counter = Counter("verdicts", "", ["version", "status"], registry=CollectorRegistry())
    labels = VersionLabels(counter, ["ok"])
    assert {labels.label(f"v{n % 3}", "one player") for n in range(50)} == {"other"}
    assert {labels.label('"\n', f"p{n}") for n in range(50)} == {"other"}
    for release in range(100):
        given = [labels.label(f"2.{release}", f"p{n}") for n in range(PLAYERS_NEEDED)]
        assert given[-1] == f"2.{release}"
    series = {sample.labels["version"] for sample in counter.collect()[0].samples}
    assert len(series) == MOST_VERSIONS + 1

import pytest

from speedbonbon.engine import CLASSIC_1, Ruleset
from speedbonbon.replays.files.rulesets import load_rulesets
from speedbonbon.replays.files.text import InputError
from tests.replays.helpers import EXAMPLE_RULESET


def load(tmp_path, text):
    path = tmp_path / "house.toml"
    path.write_text(text)
    return load_rulesets([EXAMPLE_RULESET, path])


def test_the_example_never_changes():
    assert load_rulesets([EXAMPLE_RULESET]) == {
        "classic-1": CLASSIC_1,
        "five-colours-1": Ruleset(
            id="five-colours-1",
            colours=5,
            ripening_pairs=4,
            fall_times_ms=(700, 600, 500, 420, 350, 290, 240, 200, 160, 130, 100),
        ),
    }


def test_candy_may_never_ripen(tmp_path):
    rulesets = load(tmp_path, 'id = "house"\nripening_pairs = "never"')
    assert rulesets["house"] == Ruleset(id="house", ripening_pairs=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('id = "house"\ncolors = 5', "unknown key 'colors'; did you mean 'colours'"),
        ('id = "house"\ncolours = 9', "colours must be a whole number from 4 to 5, not 9"),
        ('id = "house"\nrest_ms = 0.5', "rest_ms"),
        ("colours = 5", "missing required field `id`"),
        ('id = "classic-1"', "'classic-1' already belongs to the built-in"),
        ('id = "five-colours-1"', "already belongs to .*five-colours-1.toml"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"house.toml: .*{cause}"):
        load(tmp_path, text)

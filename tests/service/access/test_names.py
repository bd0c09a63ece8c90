import pytest
from hypothesis import given
from hypothesis import strategies as st

from speedbonbon.service.access.names import check_name
from speedbonbon.service.base.errors import InvalidArgument

COOK = "\U0001f469\u200d\U0001f373"
NAMES = {
    "joined emoji": f"Koch {COOK}",
    "ideographic space": "\u5c71\u3000\u5ddd",
    "no-break space": "van\u00a0Dyk",
    "Persian": "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
    "Hebrew with a mark": "\u05d3\u05df\u200f 2",
    "Mongolian": "\u1828\u1820\u1837\u180e\u1820",
    "Scotland's flag": "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "emoji of Unicode 15": "\U0001fa77",
    "ideograph of Unicode 17": "\U000323b0",
    "emoji to come": "\U0001fc00",
    "20 letters of 30 code points": "\u0915\u093f" * 10 + "x" * 10,
    "wide": "\ufdfd" * 20,
    "tall": "x" + "\u0301" * 18,
    "partly blank": "a\u3164b",
}


@pytest.mark.parametrize("kind", NAMES)
def test_a_name_stays_as_it_is(kind):
    assert check_name(NAMES[kind]) == NAMES[kind]


def test_a_name_is_trimmed_and_composed():
    assert check_name("\u3000 Zoe\u0308\n" + " " * 1000) == "Zoë"
    assert check_name("\u03b1\u0314\u0342\u0345" * 20) == "\u1f87" * 20


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((blank, "visible") for blank in "\u3164\u2800\u115f\uffa0\u200b\ufe0f\u034f\U0001d159"),
        ("", "visible"),
        ("\u3164 \u2800\u200d", "visible"),
        ("a\nb", "U[+]000A"),
        ("a\u2028b", "U[+]2028"),
        ("a\u202eb", "U[+]202E"),
        ("a\u2069b", "U[+]2069"),
        ("a\ue000", "U[+]E000"),
        ("a\ud800", "U[+]D800"),
        ("a\uffff", "U[+]FFFF"),
        ("x" * 21, "20 characters"),
        (COOK * 10, "105 bytes"),
        # Composing takes time in the square of a run of accents: hours, for this one.
        ("x" + "\u0301\u0323" * 10**6, "105 bytes"),
    ],
    ids=lambda value: ascii(value[:9]),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InvalidArgument, match=cause):
        check_name(text)


@given(st.text(st.characters(categories=["L", "M", "N", "P", "S"]), max_size=6))
def test_whatever_is_printable_may_stand_beside_a_letter(text):
    assert check_name(f"- {text}").startswith("-")

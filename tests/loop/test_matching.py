import pytest

from trueaim.input.matching import compare
from trueaim.input.pacing import needs_one_paste


@pytest.mark.parametrize(
    ("typed", "value", "match"),
    [
        ("4111222233334567", "4111 2222 3333 4567", "formatted"),
        ("4111222233334567", "4111 2223 3345 7632", "wrong"),
        ("202-555-0147", "+1 (202) 555-0147", "formatted"),
        ("gb82 west", "GB82WEST", "formatted"),
        ("exa", "example.org", "formatted"),
        ("1.5", "15", "wrong"),
        ("-5", "5", "wrong"),
        ("50%", "50", "wrong"),
        ("123456", "1234", "wrong"),
        ("hello", "ello", "wrong"),
        ("abc", "", "wrong"),
        ("123456", "6", None),
    ],
)
def test_one_line(typed, value, match):
    assert compare(typed, value, len(value), multi_line=False) == match


@pytest.mark.parametrize(
    ("value", "match"), [("> a\n b", "exact"), ("a\n   b", "wrong"), (" b", None), ("", None)]
)
def test_several_lines(value, match):
    assert compare("a\n b", value, len(value), multi_line=True) == match


def test_only_code_is_pasted():
    code = ("if x:\n  y", "f() {\n\tg()\t// h\n}", "<ul>\n<li>a</li>", "\n    pass")
    other = ("one\ntwo\n", "Name:\nAda", "\tQ1\tQ2\n\t1\t2", "ls {\n", "ada\tsecret\n")
    assert all(needs_one_paste(text) for text in code)
    assert not any(needs_one_paste(text) for text in other)

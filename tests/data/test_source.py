import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabench as wb
from wekabench.data.faults import DataWarning
from wekabench.data.source import decoded


def table(words):
    return "plot,rain\n" + "".join(f"{word},{number}.5\n" for number, word in enumerate(words.split() * 5))


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decoded(text.encode(), None) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("words", ["east west", "Süd east"])
def test_unicode_reads_without_a_word(words, encoding, recwarn):
    assert decoded(table(words).encode(encoding), None) == table(words)
    assert not recwarn


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((words, "cp1252") for words in ("Süd münchen", "café été", "España niño", "São João", "£5 €7 °C")),
        ("Århus Tromsø", "cp1252"),
        ("Москва город деревня", "cp1251"),
        ("Αθήνα πόλη χωριό", "cp1253"),
        ("北京 城市 上海 农村", "gb18030"),
    ],
)
def test_windows_code_pages_are_guessed_aloud(words, encoding):
    with pytest.warns(DataWarning, match="not UTF-8 and was read as"):
        assert decoded(table(words).encode(encoding), None) == table(words)


def test_what_is_not_text_is_refused(read_text):
    with pytest.raises(wb.DataError, match="does not look like text"):
        read_text(bytes(range(255, -1, -1)) * 8)
    with pytest.raises(wb.DataError, match="line 2: the text is not valid utf-8"):
        read_text(b"a\n\xfc\n", encoding="utf-8")

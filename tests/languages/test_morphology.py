import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.morphology import WORDS_SCHEMA
from lexadapt.languages.packs import Pack, load_pack


def load_morphology(language):
    return load_pack(language).morphology


SPELLINGS = {
    "en": """GOOOOD>good loooove>love sooo>so soo>so n't>not N'T>not baaaad>bad tooo>too offf>off
        Grrrreat>great amaaazing>amazing coooool>cool Dissapointed>disappointed good>good see>see
        coffee>coffee Ann>ann www>www III>iii 1000>1000 Excelent>excellent
        beautifil>beautiful friednly>friendly terrrible>terrible unconfortably>uncomfortably
        dissapionting>disappointing Brooke>brooke Westin>westin avocado>avocado
        dessert>dessert""",
    "es": """buenoooo>bueno buenoo>bueno muuuuy>muy pesimo>pésimo PESIMA>pésima malisima>malísima
        increible>increíble tambien>también carisimoooo>carísimo pequeno>pequeño q>que seria>seria
        esta>esta compre>compre ano>ano lee>lee call>call Exelente>excelente
        orrible>horrible marabillosamente>maravillosamente agradabel>agradable
        alergia>alergia tópicamente>tópicamente""",
}
LEMMAS = {
    ("en", "VERB"): """failed>fail loves>love hated>hate hoping>hope hopping>hop taped>tape went>go
        worries>worry stank>stink crashes>crash overcharged>overcharge singing>sing""",
    ("en", "AUX"): "was>be 's>be is>be 'll>will",
    ("en", "NOUN"): """rooms>room amenities>amenity glitches>glitch mice>mouse bedbugs>bedbug
        news>news mess>mess bus>bus apps>app syringes>syringe""",
    ("en", "ADJ"): """nicer>nice dirtiest>dirty bigger>big worst>bad better>good bitter>bitter
        modest>modest disappointed>disappointed peacefull>peaceful""",
    ("es", "VERB"): """recomiendo>recomendar encantó>encantar sirve>servir quisimos>querer
        tuvieras>tener mantuvieron>mantener repondrían>reponer recomendarlo>recomendar dámelo>dar
        evítenlo>evitar diciéndole>decir irnos>ir hazlo>hacer apagué>apagar merezca>merecer
        aburrida>aburrir""",
    ("es", "AUX"): "sería>ser fue>ser estuvo>estar hubiera>haber",
    ("es", "ADJ"): """sucias>sucio felices>feliz acogedoras>acogedor aburrida>aburrido rotas>roto
        buenísimo>bueno amabilísimas>amable riquísimo>rico limpísima>limpio felicísimo>feliz
        larguísimo>largo recomendadísimo>recomendado pequeñito>pequeño flojita>flojo bonito>bonito
        bonitas>bonito exquisita>exquisito malditos>maldito buen>bueno mal>malo gran>grande
        mejores>mejor peor>peor pésimas>pésimo óptima>óptimo""",
    ("es", "NOUN"): """habitaciones>habitación luces>luz niñas>niña meses>mes hotelito>hotel
        mosquitos>mosquito visitas>visita crisis>crisis buenas>bueno""",
    ("es", "ADV"): "cerquita>cerca muchísimo>mucho realmente>realmente mejor>mejor mal>mal muy>muy",
    ("es", "ADP"): "del>de al>a",
    ("es", "DET"): "ningún>ninguno las>el",
}


def pairs(text):
    return dict(pair.split(">") for pair in text.split())


@pytest.mark.parametrize("language", SPELLINGS)
def test_spellings(language):
    expected = pairs(SPELLINGS[language])
    assert {form: load_morphology(language).spelling(form) for form in expected} == expected


@pytest.mark.parametrize(("language", "tag"), LEMMAS)
def test_lemmas(language, tag):
    morphology, expected = load_morphology(language), pairs(LEMMAS[language, tag])
    found = {form: morphology.lemma(morphology.spelling(form), tag) for form in expected}
    assert found == expected


def test_an_unknown_name_keeps_its_ending():
    assert load_morphology("en").lemma("zorbles", "NOUN") == "zorble"
    assert load_morphology("en").lemma("zorbles", "PROPN") == "zorbles"


@given(
    st.sampled_from(["", "recomend", "buen", "habit", "zorbl"]),
    st.text("aáeéiíoóslmnrc", min_size=1, max_size=6),
    st.sampled_from(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "DET"]),
)
def test_accents_never_change_a_lemma(stem, ending, tag):
    lemma, fold = load_morphology("es").lemma, load_pack("es").fold
    assert fold(lemma(stem + ending, tag)) == fold(lemma(fold(stem + ending), tag))


@given(st.sampled_from(["love", "terrible", "great", "nice", "awful"]), st.data())
def test_any_letter_can_be_drawn_out(word, data):
    place, extra = data.draw(st.integers(0, len(word) - 1)), data.draw(st.integers(2, 30))
    assert load_morphology("en").spelling(word[:place] + word[place] * extra + word[place:]) == word


@pytest.mark.parametrize("form", ["la" * 50_000, "aaabbb" * 20_000, "selo" * 4, "İ", "ß", "'"])
def test_odd_forms_still_get_a_lemma(form):
    morphology = load_morphology("es")
    assert morphology.lemma(morphology.spelling(form), "VERB")


WORDS = st.sampled_from(["Dámelo", "sucias", "exelente", "buenoo", "Brooke", "del", "zorbles", "."])


@given(st.lists(st.tuples(WORDS, st.sampled_from(["NOUN", "VERB", "ADJ", "ADP"])), max_size=6))
def test_a_word_is_read_the_same_in_any_company(words):
    morphology, forms = load_morphology("es"), [form for form, _ in words]
    spellings, tags = morphology.spellings(forms), [tag for _, tag in words]
    assert spellings == list(map(morphology.spelling, forms))
    assert morphology.lemmas(spellings, tags) == list(map(morphology.lemma, spellings, tags))


def test_an_unknown_compound_has_the_lemma_of_its_last_part(tmp_path):
    (tmp_path / "pack.toml").write_text('compound_links = ["", "s"]')
    rules = "suffixes,replacement,entry,inflection,priority,guess_after\n,,noun,a,1,\nn,,noun,b,1,"
    (tmp_path / "suffixes.tsv").write_text(rules.replace(",", "\t"))
    rows = [(word, "noun", None) for word in ("urlaub", "katastrophe", "hotel", "traumhotel")]
    words = pl.DataFrame(rows, WORDS_SCHEMA, orient="row")
    typed = ["urlaubskatastrophen", "traumhotel", "zorbhotel"]
    lemmas = Pack("xx", tmp_path).morphology_of(words).lemmas(typed, ["NOUN"] * 3)
    assert lemmas == ["katastrophe", "traumhotel", "zorbhotel"]


@pytest.mark.parametrize(
    ("language", "forms"),
    [("ru", ["хороший", "хорошая"]), ("nl", ["kamer", "kamers"]), ("nb", ["dårlig", "dårlige"])],
)
def test_a_language_with_no_pack_has_stems_for_lemmas(language, forms):
    assert len(set(load_morphology(language).lemmas(forms, ["X", "X"]))) == 1


def test_a_language_with_no_stemmer_keeps_its_spellings():
    assert load_morphology("sw").lemma("nzuri", "X") == "nzuri"

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.languages.forms import fold
from lexadapt.languages.morphology import load_morphology

SPELLINGS = {
    "en": """GOOOOD>good loooove>love sooo>so soo>so n't>not N'T>not baaaad>bad tooo>too offf>off
        Grrrreat>great amaaazing>amazing coooool>cool Dissapointed>disappointed good>good see>see
        coffee>coffee Ann>ann www>www III>iii 1000>1000""",
    "es": """buenoooo>bueno buenoo>bueno muuuuy>muy pesimo>pésimo PESIMA>pésima malisima>malísima
        increible>increíble tambien>también carisimoooo>carísimo pequeno>pequeño q>que seria>seria
        esta>esta compre>compre ano>ano lee>lee call>call""",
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
    lemma = load_morphology("es").lemma
    assert fold(lemma(stem + ending, tag)) == fold(lemma(fold(stem + ending), tag))


@given(st.sampled_from(["love", "terrible", "great", "nice", "awful"]), st.data())
def test_any_letter_can_be_drawn_out(word, data):
    place, extra = data.draw(st.integers(0, len(word) - 1)), data.draw(st.integers(2, 30))
    assert load_morphology("en").spelling(word[:place] + word[place] * extra + word[place:]) == word


@pytest.mark.parametrize("form", ["la" * 50_000, "aaabbb" * 20_000, "selo" * 4, "İ", "ß", "'"])
def test_odd_forms_still_get_a_lemma(form):
    morphology = load_morphology("es")
    assert morphology.lemma(morphology.spelling(form), "VERB")

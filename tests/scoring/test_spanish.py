"""Spanish through the whole path: tagger, general lexicon, markers and rules."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from jobs.build import translated_sentiwordnet
from lexadapt.languages.packs import load_pack


def score(text, **options):
    return lexadapt.score(pl.DataFrame({"text": [text]}), lang="es", **options)["score"].item()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Es agradable.", 2),
        ("Es excelente.", 5),
        ("Es muy bueno.", 3 * 1.25),
        ("Me gusta mucho.", 2 * 1.25),
        ("Está buenísima.", 3 * 1.5),
        ("Es malo.", -3 * 1.5),
        ("Es un poco lento.", -2 * 0.5 * 1.5),
        ("No es agradable.", (2 - 4) * 1.5),
        ("No es malo.", -3 + 4),
        ("No es excelente.", -1 * 1.5),
    ],
)
def test_the_arithmetic(text, expected):
    assert score(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        # Clitics, diminutives, superlatives and -mente
        "Quiero recomendároslo.",
        "Seguimos disfrutándolo.",
        "Todo limpito.",
        "Unas camas comodísimas.",
        "Nos atendieron amablemente.",
        "Terriblemente divertida.",
        # A negated fault
        "No hay ruido.",
        "No tenía defectos.",
        "No funciona mal.",
        "No está nada mal.",
        "No le falta encanto.",
        "Tiene pocos fallos.",
        "Emociona sin caer en el ridículo.",
        # A negator that negates nothing
        "Sin duda excelente.",
        "No solo es rápido, también es bonito.",
        "No podría estar más contento.",
        "No pudieron ser más amables.",
        "Nunca he visto nada tan bonito.",
        "No hay nada mejor.",
        "No puedo dejar de recomendarlo.",
        "No pesa y es cómodo.",
        # A verdict in an irrealis mood
        "Volvería sin dudarlo.",
        "Lo recomendaría.",
        "No te lo pierdas.",
        "No dudéis en comprarlo.",
        "Si buscas un buen móvil, este es perfecto.",
        # Contrast
        "Es caro pero muy acogedor.",
        "Aunque sea caro, es excelente.",
        # Idioms and colloquial words
        "Merece mucho la pena.",
        "Lo leí de un tirón.",
        "El coche consume poco.",
        "Es una pasada.",
        "Está muy padre.",
        "Es chévere.",
        "Habitaciones con terraza y buena ubicación.",
    ],
)
def test_positive(text):
    assert score(text) > 0


@pytest.mark.parametrize(
    "text",
    [
        # Clitics, diminutives, superlatives and -mente
        "Acabó aburriéndome.",
        "Una peli flojita.",
        "Habitaciones sucísimas.",
        "Nos trataron groseramente.",
        # Negators
        "Ni cómodo ni limpio.",
        "Tampoco es bonito.",
        "Ningún actor es creíble.",
        "A nadie le gustó.",
        "Una historia sin encanto.",
        "Un guion carente de ingenio.",
        "Le falta encanto.",
        "No tenía encanto.",
        "No logra emocionar.",
        "Nunca ha funcionado.",
        "El pedido nunca llegó.",
        "Un personal muy poco profesional.",
        "Me gustó poco.",
        # A verdict in an irrealis mood
        "No creo que sea bueno.",
        "Jamás volvería.",
        "No se lo recomendaría a nadie.",
        "No la compréis.",
        "Ojalá no lo hubiera comprado.",
        # Contrast
        "No es bonito, sino feo.",
        "Aunque es bonito, es incómodo.",
        "Pudo haber sido genial, pero aburre.",
        # Idioms and colloquial words
        "No mereció la pena.",
        "Deja mucho que desear.",
        "Dejó de funcionar al mes.",
        "Una tomadura de pelo.",
        "La batería dura poco.",
        "El coche me dejó tirado.",
        "Se me cuelga cada dos por tres.",
        "Una gran decepción.",
        "¡Vaya timo!",
    ],
)
def test_negative(text):
    assert score(text) < 0


@pytest.mark.parametrize(
    "text",
    [
        "Sería bueno.",
        "Busco un sofá que sea cómodo.",
        "Disfruten del viaje.",
        "Quizás es excelente.",
        "Debería ser excelente.",
        "Si es cómodo, lo compro.",
        "¿Es cómoda?",
        "Es cómoda?",
    ],
)
def test_irrealis_blocks(text):
    assert score(text) == 0
    assert score(text, without=["irrealis"]) > 0


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("Una película magnífica.", "Una magnífica película."),
        ("No es una novela buena.", "No es una buena novela."),
        ("Un desastre total.", "Un total desastre."),
        ("Unas habitaciones cómodas.", "Un cuarto cómodo."),
        ("Está buenísima.", "Está buenísimo."),
        ("Sí, es bueno.", "Es bueno."),
        ("Ella sí es buena.", "Es bueno."),
        ("Es genial, ¿es caro?", "Es genial."),
    ],
)
def test_same(text, same):
    assert score(text) == score(same) != 0


@pytest.mark.parametrize(
    ("concord", "single"),
    [
        ("No es nunca nada cómodo.", "No es cómodo."),
        ("No me gustó nada.", "No me gustó."),
        ("No tiene nada de especial.", "Nada de especial."),
        ("No me parece nada recomendable.", "Nada recomendable."),
        ("No tengo nada que objetar.", "Nada que objetar."),
        ("No he visto nunca ningún problema.", "Ningún problema."),
    ],
)
def test_several_negators_negate_once(concord, single):
    assert score(concord) == score(single) != 0


@pytest.mark.parametrize(
    "rising",
    [
        ["Es poco útil.", "Es algo útil.", "Es útil.", "Es muy útil.", "Es utilísimo."],
        ["Es lentísima.", "Es demasiado lenta.", "Es lenta.", "Es un poco lenta."],
        ["Es bueno.", "Es bueno de verdad."],
        ["Un auténtico desastre.", "Un desastre."],
        ["¿Es cómoda?", "Es cómoda.", "¡Es cómoda!"],
    ],
)
def test_degrees(rising):
    scores = [score(text) for text in rising]
    assert scores == sorted(set(scores))


@given(
    st.sampled_from(["La atención fue", "La habitación no era", "La película es muy"]),
    st.sampled_from(["pésima", "cómoda", "rápida", "magnífica", "malísima", "fantástica", "útil"]),
)
def test_accents_make_no_difference(opening, adjective):
    text = f"{opening} {adjective}."
    assert score(load_pack("es").fold(text)) == score(text) != 0


def test_sentiwordnet_scores_spanish():
    assert score("Un hotel excelente.", lexicon="sentiwordnet") > 0
    assert score("Un hotel horrible.", lexicon="sentiwordnet") < 0


def test_wordnet_verbs_lose_their_clitic_and_count_once_for_each_synset(tmp_path):
    folder = tmp_path / "corpora" / "omw-1.4" / "mcr"
    folder.mkdir(parents=True)
    (folder / "wn-data-spa.tab").write_text(
        "# Note\n01-v\tlemma\tquejarse\n01-v\tlemma\tquejar\n"
        "02-v\tlemma\treírse de\n03-n\tlemma\tcatarse\n",
        encoding="utf-8",
    )
    assert translated_sentiwordnet.read_lemmas(tmp_path).sort("offset").rows() == [
        ("quejar", "verb", 1),
        ("reír de", "verb", 2),
        ("catarse", "noun", 3),
    ]


@pytest.mark.parametrize(
    "text", ["Sí es bueno", "A mí sí me gustó", "Las camas son supercómodas", "Es superbonito"]
)
def test_an_affirmation_or_a_prefix_hides_no_praise(text):
    assert lexadapt.explain(text)["contribution"].sum() > 0

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.generate.c4mg.batch import collate
from engine.generate.c4mg.config import PRESETS
from engine.generate.c4mg.features import Column, encode
from engine.generate.c4mg.model import C4MG
from engine.generate.c4mg.search import beam_search
from engine.generate.c4mg.vocabulary import Special, Vocabulary
from tests.changes import changed, understand

CPU = torch.device("cpu")
SHOP = """class Shop {
 int stock;
 void sell(Item item) {
  open();
  if (paid) { pack(); %s }
  stock--;
 }
}"""
VOCABULARY = Vocabulary.train([SHOP, "Add ship method to Shop", "Remove"], 200)
CONFIG = replace(PRESETS["small"], vocabulary=len(VOCABULARY.words), width=32, feed_forward=64, dropout=0.0)


def features(old="ship(1);", new="ship(2);", subject="Add ship method"):
    graphs = understand(changed("Shop.java", SHOP % old, SHOP % new)).graphs
    return encode(graphs, VOCABULARY, CONFIG, subject)


@pytest.fixture
def model():
    torch.manual_seed(0)
    return C4MG(CONFIG).eval()


@given(st.lists(st.text("abcXYZ019_.()<>-", min_size=1, max_size=12), min_size=1, max_size=6).map(" ".join))
def test_tokens_keep_capitals_and_spacing(text):
    assert VOCABULARY.decode(VOCABULARY.encode(text)) == text


def test_a_name_has_the_same_tokens_in_code_and_in_prose():
    ids = [[id_ for id_, _ in VOCABULARY.encode(text)] for text in ("x.shipItem(", "Ship item")]
    assert ids[0][2:-1] == ids[1]


def test_attention_stays_inside_a_block_and_every_row_has_a_key():
    change = features()
    batch = collate([change], CPU)
    blocks = torch.from_numpy(change.tokens[:, Column.BLOCK])
    inside = batch.token_mask[0, : len(blocks), : len(blocks)]
    assert not (inside & (blocks[:, None] != blocks)).any()
    assert all(mask.any(-1).all() for mask in (batch.token_mask, batch.old_mask, batch.new_mask))


def test_each_fusion_sees_only_its_own_version():
    batch = collate([features()], CPU)
    ((_, old, new),) = batch.partners.tolist()
    assert batch.new_mask[0, old].sum() == batch.old_mask[0, new].sum() == 1
    assert batch.old_mask[0, old].sum() > 1


def test_only_the_edited_token_is_flagged():
    tokens = features().tokens
    assert [VOCABULARY.words[id_] for id_ in tokens[tokens[:, Column.STATE] % 2 == 1, Column.ID]] == [
        "1",
        "2",
    ]


def test_unpaired_blocks_stay_out_of_the_invariance_loss(model):
    unpaired = encode(
        understand(changed("Shop.java", None, SHOP % "")).graphs, VOCABULARY, CONFIG, "Add Shop"
    )
    assert model(collate([unpaired], CPU)).invariance == 0
    assert model(collate([features()], CPU)).invariance > 0


def test_padding_does_not_change_what_the_decoder_sees(model):
    short, long = features(), features(new="ship(a, b, c, d, e, f, g, h); log(a, b, c, d, e, f); more();")
    alone, together = (model.encode(collate(changes, CPU))[0] for changes in ([short], [short, long]))
    seen = int(alone.visible.sum())
    assert torch.allclose(alone.states[0, :seen], together.states[0, :seen], atol=1e-4)


def test_copying_and_generating_make_one_distribution(model):
    memory, _ = model.encode(collate([features()], CPU))
    step = model.decode(memory, torch.tensor([[[Special.START, 0]]]))
    assert step.probabilities.sum().item() == pytest.approx(1, abs=1e-4)


def test_beam_search_finds_what_the_model_learnt(model):
    examples = [features(subject="Add ship method"), features("ship();", "", "Remove shipItem")]
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(80):
        optimizer.zero_grad()
        model(collate(examples, CPU)).total.backward()
        optimizer.step()
    found = [beam_search(model, model.encode(collate([each], CPU))[0], 3)[0].tokens for each in examples]
    assert [VOCABULARY.decode(tokens) for tokens in found] == ["Add ship method", "Remove shipItem"]


def test_many_files_keep_the_budget_and_the_first_comes_first():
    files = [changed(f"{name}.java", None, SHOP % ("ship(1);\n" * 200)) for name in "ABCDEF"]
    tokens = encode(understand(*files).graphs, VOCABULARY, CONFIG).tokens
    assert tokens[:, Column.VISIBLE].sum() <= CONFIG.changed_tokens
    assert (tokens[:, Column.ID] == Special.FILE).sum() > 1
    assert VOCABULARY.decode(tokens[1:12, :2].tolist()).startswith("added A.")


def test_the_papers_preset_runs():
    model = C4MG(replace(PRESETS["paper"], vocabulary=CONFIG.vocabulary))
    assert model(collate([features()], CPU)).total.isfinite()

"""How to call each public name on a table: its columns, and a function of `df` and their names."""

import tempfile
from pathlib import Path

import datacollect as dc
import numpy as np
import pandas as pd
from datacollect.core import registry
from hardening.awkward_frames import plain_table
from sklearn.linear_model import LogisticRegression
from tiny import untrained_encoder

CLASSES = ["late", "prompt"]
MIXED = "size gappy count colour flag"
RATES = pd.DataFrame([[0.9, 0.1], [0.1, 0.9]], CLASSES, CLASSES)
ITEMS = pd.DataFrame({"weight": np.arange(28.0)})

RESULTS = """Advice Aggregation Audit Cleaning Consensus Enrichment Evaluation Gain Generation
LabelErrors Matches Selection"""
NO_TABLE = """InputError Replay RuleWarning Step StorageError Wrapper convert_log datasets
extract_tables infer_wrapper method methods patch_lf read_images read_table"""


def folder():
    return Path(tempfile.mkdtemp(dir="."))


def without(df, *names):
    return df.drop(columns=list(names)) if isinstance(df, pd.DataFrame) else df.drop(names)


def fitted(model, df, target):
    X = without(df, target)
    return model.fit(X, df[target]).predict(X), model.predict_proba(X)


def voted(rule, df):
    return dc.apply_lfs([rule], df, CLASSES)


def task_of(df, target, **options):
    return dc.Task(df, target, name="t", user="me", workspace=folder(), seed=0, **options)


def lake_of(c):
    more = plain_table()[["the_key", "the_amount", "the_y"]]
    return dc.Lake({"more": more.set_axis(["key", "amount", "y"], axis=1)}, workspace=folder())


def searched(df, c):
    lake = lake_of(c)
    found = lake.joinable(df), lake.key_pairs(df), lake.unionable(df)["table"]
    return *found, len(dc.Lake({"own": df}, workspace=folder()).load("own"))


def asked(df, c):
    people = dc.People(workspace=folder())
    return (
        people.filter(df, "Is it late?"),
        people.fill(df, c.colour),
        people.sort(df, "Which is larger?").pending,
        people.join(df, df, "Are they the same?"),
    )


def surveyed(df, c):
    survey = dc.Survey(df[c.size], 200, 84)
    offers = survey.offers(df[c.size])
    return offers, survey.estimate(offers, df[c.amount])


def checked(df, c):
    schema = dc.infer_schema(df)
    schema.save(path := folder() / "schema.yaml")
    return dc.validate(df, path), dc.validate(df, schema.edit(c.size, max=11))


def fragile(df, c):
    plain = plain_table()
    model = LogisticRegression().fit(plain[["the_size", "the_count"]].to_numpy(), plain["the_y"])
    return dc.check_fragility(model, without(df, c.y), df[c.y])


class BySize:
    def predict(self, X):
        return np.where(np.asarray(X, float).ravel() > 11, "late", "prompt")


# Those that take `method` are run with each method of the family too.
FAMILIES = {
    "select": (
        f"{MIXED} some",
        lambda df, c, method: dc.select(without(df, c.some), df[c.some], 3, method),
    ),
    "self_label": (
        f"{MIXED} some",
        lambda df, c, method: dc.self_label(without(df, c.some), df[c.some], method),
    ),
    "combine_lfs": ("a b c", lambda df, c, method: dc.combine_lfs(df, method=method)),
    "aggregate": (
        "guess item worker",
        lambda df, c, method: dc.aggregate(
            df, item=c.item, worker=c.worker, label=c.guess, method=method
        ),
    ),
    "find_label_errors": (
        f"{MIXED} guess",
        lambda df, c, method: dc.find_label_errors(
            without(df, c.guess), df[c.guess], method=method
        ),
    ),
    "FairClassifier": (
        "size gappy colour region y",
        lambda df, c, method: fitted(
            dc.FairClassifier(sensitive=[c.region], method=method), df, c.y
        ),
    ),
    "RobustClassifier": (
        "size gappy colour y",
        lambda df, c, method: fitted(dc.RobustClassifier(method=method), df, c.y),
    ),
    "allocate": (
        "size gappy region y",
        lambda df, c, method: dc.allocate(df, c.y, [c.region], 10, method=method),
    ),
    "acquire": (
        "size gappy region y",
        lambda df, c, method: dc.acquire(
            df[:60], c.y, df[60:], 4, by=[c.region], method=method, workspace=folder()
        ),
    ),
    "synthesize": (f"{MIXED} day", lambda df, c, method: dc.synthesize(df, 10, method)),
    "augment": (f"{MIXED} y", lambda df, c, method: dc.augment(df, c.y, method, n=6)),
    "impute": (f"{MIXED} day", lambda df, c, method: dc.impute(df, method=method)),
    "extract_facts": (
        "text",
        lambda df, c, method: dc.extract_facts(df[:5], method, column=c.text),
    ),
    "Step": (
        "size gappy colour region some",
        lambda df, c, method: task_of(df, c.some, sensitive=c.region).compare(
            dc.Step(method.name, **method.options)
        ),
    ),
}

CALLS = {
    "CleaningRecipe": (
        f"{MIXED} town",
        lambda df, c: dc.CleaningRecipe.load(dc.clean(df).recipe.to_dict()).transform(df),
    ),
    "Form": ("colour key", lambda df, c: dc.Form(df, c.key, workspace=folder()).data),
    "Lake": ("size key y", searched),
    "MatchReview": ("town count", lambda df, c: dc.MatchReview(df, workspace=folder()).matches),
    "People": ("colour key", asked),
    "Schema": (
        "size colour region",
        lambda df, c: dc.infer_schema(df).track(df, by=c.region),
    ),
    "Survey": ("size amount", surveyed),
    "apply_lfs": (
        "size colour",
        lambda df, c: dc.apply_lfs(
            [dc.range_lf("late", 11, column=c.size), dc.keyword_lf("prompt", "red", c.colour)], df
        ),
    ),
    "audit": (
        "y guess region score",
        lambda df, c: (
            dc.audit(df[c.y], df[c.guess], df[c.region], positive="late"),
            dc.audit(c.y, c.score, c.region, positive="late", data=df).gaps,
        ),
    ),
    "check_fragility": ("size count y", fragile),
    "clean": (f"{MIXED} day town", lambda df, c: dc.clean(df)),
    "clean_rows": (f"{MIXED} region y", lambda df, c: dc.clean_rows(df, c.y, sensitive=[c.region])),
    "compare_methods": (
        "size region y",
        lambda df, c: [
            one.gap
            for one in dc.compare_methods(
                without(df, c.y), df[c.y], sensitive=[c.region], methods=["reweighing"]
            )
        ],
    ),
    "coreset": (f"{MIXED} y", lambda df, c: dc.coreset(df, c.y, 10)),
    "dive": (
        f"{MIXED} day",
        lambda df, c: dc.dive(df, across=c.colour, down=c.gappy, color=c.flag, x=c.size, y=c.day),
    ),
    "embed": ("text", lambda df, c: dc.embed(df[c.text][:4])),
    "entity_pairs": ("text", lambda df, c: dc.entity_pairs(df[:5], column=c.text)),
    "estimate_share": (
        "count worker shown",
        lambda df, c: dc.estimate_share(df, worker=c.worker, count=c.count, shown=c.shown),
    ),
    "estimate_unseen": (
        "town worker",
        lambda df, c: dc.estimate_unseen(df, item=c.town, worker=c.worker),
    ),
    "explore": (f"{MIXED} day", lambda df, c: dc.explore(df, df[c.flag])),
    "find_copies": ("size colour y", lambda df, c: dc.find_copies(task_of(df, c.y))),
    "find_outliers": (f"{MIXED} y", lambda df, c: dc.find_outliers(without(df, c.y), df[c.y])),
    "find_topics": ("text", lambda df, c: dc.find_topics(df[c.text], 2)),
    "gazetteer_lf": (
        "town text",
        lambda df, c: dc.apply_lfs([dc.gazetteer_lf("town", df[c.town], c.text)], df),
    ),
    "infer_schema": (f"{MIXED} day key text", lambda df, c: dc.infer_schema(df)),
    "keyword_lf": ("text", lambda df, c: voted(dc.keyword_lf("late", "lost", c.text), df)),
    "knowledge_lf": (
        "town worker",
        lambda df, c: voted(dc.knowledge_lf("late", df[:9], (c.town, c.worker)), df),
    ),
    "lf": (
        "size",
        lambda df, c: voted(dc.lf(lambda row: "late" if row[c.size] > 11 else None, name="f"), df),
    ),
    "lf_from_json": (
        "gappy",
        lambda df, c: voted(dc.lf_from_json(dc.range_lf("late", 5, column=c.gappy).to_json()), df),
    ),
    "lookup_lf": ("town", lambda df, c: voted(dc.lookup_lf({"Oslo": "late"}, c.town), df)),
    "match": ("town count size", lambda df, c: (dc.match(df), dc.match(df[:20], df))),
    "model_lf": ("size", lambda df, c: voted(dc.model_lf(BySize(), c.size), df)),
    "parse_log": ("text", lambda df, c: dc.parse_log(df[c.text])),
    "pay_peers": (
        "a b",
        lambda df, c: dc.pay_peers({"a": df[c.a], "b": df[c.b]}, 9, classes=CLASSES, rows=99),
    ),
    "profile": (f"{MIXED} day key text y", lambda df, c: dc.profile(df, df[:70], target=c.y)),
    "range_lf": ("gappy", lambda df, c: voted(dc.range_lf("late", 5, column=c.gappy), df)),
    "rank_blanks": (f"{MIXED} y", lambda df, c: dc.rank_blanks(df, c.y, 3)),
    "rank_encoders": (
        "text y",
        lambda df, c: dc.rank_encoders(df[c.text], df[c.y], ["tfidf"]).best,
    ),
    "zero_shot": ("text", lambda df, c: dc.zero_shot(df[c.text][:4], CLASSES)),
    "rank_suspects": (f"{MIXED} y", lambda df, c: dc.rank_suspects(dc.clean(df), c.y)),
    "regex_lf": ("text", lambda df, c: voted(dc.regex_lf("late", "lo.t", c.text), df)),
    "reuse_rows": ("size colour y", lambda df, c: dc.reuse_rows(df[:60], c.y, df[60:])),
    "similar_lf": (
        "text",
        lambda df, c: voted(dc.similar_lf("late", ["It was lost."], c.text), df[:4]),
    ),
    "stack_series": (
        "gappy size day worker",
        lambda df, c: dc.stack_series(df, c.worker, c.day),
    ),
    "stress_test": ("size gappy colour y", lambda df, c: dc.stress_test(df, c.y)),
    "suggest_lfs": ("size colour text some", lambda df, c: dc.suggest_lfs(df, c.some, 3)),
    "summarize_lfs": ("a b c y", lambda df, c: dc.summarize_lfs(without(df, c.y), df[c.y])),
    "true_score": ("y guess", lambda df, c: dc.true_score(df[c.y], df[c.guess], RATES)),
    "try_cleaning": (f"{MIXED} y", lambda df, c: dc.try_cleaning(df, c.y)),
    "validate": (f"{MIXED} day key", checked),
    "word_vectors": ("text", lambda df, c: dc.word_vectors(df[c.text], 4)),
}


def labeled(task, df):
    task.label({row: "late" for row in task.next(3)})
    task.skip(task.next(1))
    task.undo()
    return task.labels["label"], task.export(), task.data, task.held_out


def ruled(task, df):
    task.add_lf(dc.range_lf("late", 11, column=task.features[0], name="large"))
    return task.votes, task.lfs, task.suggest_lfs(2), task.labels["label"]


def exchanged(task, df):
    task.export(path := folder() / "labels.csv")
    task.import_labels(path)
    task.update(df)
    return task.labels["label"], task.data_at()


def on_task(use):
    return (
        "size gappy colour region key some",
        lambda df, c: use(
            task_of(df, c.some, classes=CLASSES, sensitive=c.region, lake=lake_of(c)), df
        ),
    )


TASK = {
    "label next skip undo export": labeled,
    "add_lf suggest_lfs": ruled,
    "import_labels update data_at": exchanged,
    "predict predict_proba evaluate": lambda task, df: (
        task.predict(),
        task.predict_proba(df),
        task.evaluate(),
    ),
    "find_label_errors": lambda task, df: task.find_label_errors(),
    "explore": lambda task, df: task.explore(),
    "audit": lambda task, df: task.audit(),
    "enrich": lambda task, df: task.enrich(),
    "apply": lambda task, df: (task.apply("fill_blanks"), task.predict(df)),
    "advise": lambda task, df: task.advise().steps[["action", "gain"]],
}
CALLS |= {f"Task.{names.replace(' ', '+')}": on_task(use) for names, use in TASK.items()}
CALLS |= {
    family: (columns, lambda df, c, call=call: call(df, c, "auto"))
    for family, (columns, call) in FAMILIES.items()
    if family != "Step"
}


def on_series(df, c, method):
    stacked = dc.stack_series(df, c.worker, c.day, c.region)
    model = dc.RobustClassifier(method=method).fit(stacked.values, stacked.labels)
    return model.predict_proba(stacked.values)


def on_images(df, c, method):
    return fitted(dc.RobustClassifier(method=method, image_size=16), df, c.y)


SPECIAL = {
    **dict.fromkeys(["edits", "paraphrase", "sears"], ("text y", FAMILIES["augment"][1])),
    **dict.fromkeys(
        ["autoaugment", "paste", "render", "tanda"], ("image y", FAMILIES["augment"][1])
    ),
    "fine_tune": ("text y", FAMILIES["RobustClassifier"][1]),
    "gru_d": ("gappy size day worker region", on_series),
    "jigsaw": ("image y", on_images),
    "use_encoder": ("text region some", FAMILIES["Step"][1]),
    "end_model": (
        "a b c size",
        lambda df, c, method: dc.combine_lfs(
            without(df, c.size), data=without(df, c.a, c.b, c.c), method=method
        ),
    ),
    "raykar": (
        "guess item worker",
        lambda df, c, method: dc.aggregate(
            df, item=c.item, worker=c.worker, label=c.guess, method=method, data=ITEMS
        ),
    ),
}
QUICK = {"epochs": 2, "steps": 10, "members": 3, "rounds": 3}
NEEDED = {
    "autoaugment": lambda c: {"trials": 2},
    "fine_tune": lambda c: {"encoder": untrained_encoder()},
    "jigsaw": lambda c: {"pretraining": 1},
    "paste": lambda c: {"background": "prompt"},
    "sears": lambda c: {"rules": {"was lost": "came early"}, "similarity": 0},
    "patching": lambda c: {"by": c.flag},
    "drop_columns": lambda c: {"columns": [c.gappy]},
    "use_model": lambda c: {"name": "trees"},
    "use_encoder": lambda c: {"name": "tfidf"},
    "simulator": lambda c: {"function": lambda: {c.size: 1.0}},
    "nell": lambda c: {"seeds": {"town": ["Paris", "Lima", "Oslo"]}},
    "capuchin": lambda c: {"admissible": [c.colour]},
}


def call_of(family, name):
    """A method of the registry as a call, with little training."""
    columns, call = SPECIAL.get(name, FAMILIES[family])
    options = registry.options_of(registry.load(family, name))
    quick = {option: value for option, value in QUICK.items() if option in options}
    needed = NEEDED.get(name, lambda c: {})
    return columns, lambda df, c: call(df, c, registry.Method(name, quick | needed(c)))

"""Collect and improve ML data in a notebook. Only the names listed here are public."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Each name is imported on first use, so that `%load_ext` does not wait for pandas.
_HOMES = {
    "Advice": "advisor.advice",
    "Aggregation": "labeling.crowd.result",
    "Audit": "improvement.fairness.auditing.result",
    "Cleaning": "improvement.clean.result",
    "CleaningRecipe": "improvement.clean.recipe",
    "Consensus": "labeling.consensus",
    "Enrichment": "acquisition.enrich.enrichment",
    "Evaluation": "models.evaluation",
    "FairClassifier": "improvement.fairness.classifier",
    "Form": "labeling.crowd.gather.form",
    "Gain": "models.gain",
    "Generation": "acquisition.generate.result",
    "InputError": "core.errors",
    "LabelErrors": "improvement.noise.result",
    "Lake": "acquisition.lake.lake",
    "MatchReview": "acquisition.entities.review",
    "Matches": "acquisition.entities.result",
    "People": "labeling.crowd.gather.people",
    "Replay": "task.history.replay",
    "RobustClassifier": "improvement.robust.classifier",
    "RuleWarning": "labeling.weak.rules.apply",
    "Schema": "improvement.validate.schemas.schema",
    "Selection": "labeling.active.selection",
    "Step": "task.step",
    "StorageError": "core.errors",
    "Survey": "acquisition.budget.paying.survey",
    "Task": "task.task",
    "Wrapper": "acquisition.extract.pages.wrappers.wrapper",
    "acquire": "acquisition.budget.acquiring.acquire",
    "aggregate": "labeling.crowd.aggregate",
    "allocate": "acquisition.budget.allocating.allocate",
    "apply_lfs": "labeling.weak.rules.apply",
    "audit": "improvement.fairness.auditing.audit",
    "augment": "acquisition.generate.augmenting.augment",
    "check_fragility": "improvement.robust.hostile.fragility",
    "clean": "improvement.clean.clean",
    "clean_rows": "improvement.clean.trials.together",
    "combine_lfs": "labeling.weak.combine",
    "compare_methods": "improvement.fairness.tradeoff",
    "convert_log": "acquisition.extract.logs.convert",
    "coreset": "acquisition.budget.coreset",
    "datasets": "core",
    "dive": "improvement.validate.dive.dive",
    "embed": "models.embed",
    "entity_pairs": "acquisition.extract.facts.pairs",
    "estimate_share": "labeling.crowd.counting",
    "estimate_unseen": "labeling.crowd.gather.unseen",
    "explore": "improvement.validate.explore.explore",
    "extract_facts": "acquisition.extract.facts.extract",
    "extract_tables": "acquisition.extract.pages.tables",
    "find_copies": "task.copies",
    "find_label_errors": "improvement.noise.find",
    "find_outliers": "improvement.noise.outliers.find",
    "find_topics": "models.encoders.topics",
    "gazetteer_lf": "labeling.weak.rules.templates.gazetteer",
    "impute": "improvement.impute.impute",
    "infer_schema": "improvement.validate.schemas.infer",
    "infer_wrapper": "acquisition.extract.pages.wrappers.infer",
    "keyword_lf": "labeling.weak.rules.templates.keyword",
    "knowledge_lf": "labeling.weak.rules.templates.knowledge",
    "lf": "labeling.weak.rules.python",
    "lf_from_json": "labeling.weak.rules.templates.stored",
    "lookup_lf": "labeling.weak.rules.templates.lookup",
    "match": "acquisition.entities.match",
    "method": "core.registry",
    "methods": "core.registry",
    "model_lf": "labeling.weak.rules.model",
    "parse_log": "acquisition.extract.logs.parse",
    "patch_lf": "labeling.weak.rules.templates.patch",
    "pay_peers": "acquisition.budget.paying.peers",
    "profile": "improvement.validate.overview.profile",
    "range_lf": "labeling.weak.rules.templates.range",
    "rank_blanks": "acquisition.budget.blanks",
    "rank_encoders": "improvement.robust.transfer.ranking",
    "rank_suspects": "improvement.clean.trials.priority",
    "read_images": "core.images",
    "read_table": "core.reading.read_table",
    "regex_lf": "labeling.weak.rules.templates.pattern",
    "reuse_rows": "acquisition.enrich.reuse",
    "select": "labeling.active.selection",
    "self_label": "labeling.semi.self_label",
    "similar_lf": "labeling.weak.rules.templates.similar",
    "stack_series": "improvement.robust.series.stacking",
    "stress_test": "improvement.robust.hostile.stress",
    "suggest_lfs": "labeling.weak.rules.suggest.suggestions",
    "summarize_lfs": "labeling.weak.rules.summary",
    "synthesize": "acquisition.generate.tables.synthesize",
    "true_score": "improvement.noise.tars",
    "try_cleaning": "improvement.clean.trials.trial",
    "validate": "improvement.validate.schemas.validate",
    "word_vectors": "models.encoders.words",
    "zero_shot": "improvement.robust.transfer.naming",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'datacollect' has no attribute {name!r}")
    home = import_module(f"{__name__}.{_HOMES[name]}")
    return getattr(home, name, None) or import_module(f"{home.__name__}.{name}")


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    import_module(f"{__name__}.notebook.extension").load(shell)


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "datacollect-nbext"}]

"""Made-up results for the gate's tests."""

from audit.gate import Rules, gate
from audit.model.result import Result


def scores(estimate, printed="80%", value=0.8, **rest):
    return [{"metric": "accuracy", "printed": printed, "value": value, "estimate": estimate} | rest]


def claim(verdict="reproduced", id="a", **rest):
    return {"id": id, "kind": "scores", "statement": "s", "margin": 0.02, "verdict": verdict} | rest


def readings(**estimates):
    return [
        {"reading": name, "verdict": "reproduced", "reason": "", "scores": scores(estimate)}
        for name, estimate in estimates.items()
    ]


def result(*claims, paper="p", sha256="", pending=(), findings=(), **provenance):
    about = {"id": paper, "paper": {"title": "T"}, "sha256": sha256, "summary": "", "headline": "a"}
    papers = [about | {"claims": claims, "findings": findings}]
    return Result(provenance=provenance, papers=papers, pending=pending)


def against(before, now, **rules):
    return gate(result(now), result(before), Rules(**rules))

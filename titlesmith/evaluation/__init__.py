"""Scoring titles against real ones, with intervals and paired tests."""

from titlesmith.evaluation.results import Difference, Estimate, Evaluation, Group, Result, System
from titlesmith.evaluation.scoring import evaluate

__all__ = ["Difference", "Estimate", "Evaluation", "Group", "Result", "System", "evaluate"]

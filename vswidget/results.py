"""Pickles of the first release name this module before any other, so only opening one imports it."""

from .handover.classifier import Classifier
from .handover.estimator import Estimator
from .handover.rules.rule import Rule
from .handover.stored.released import provide

provide("results.classifier", Classifier=Classifier)
provide("results.estimator", Estimator=Estimator)
provide("results.rules.rule", Rule=Rule)

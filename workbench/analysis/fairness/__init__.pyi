from .meter import LanguageMeter as LanguageMeter
from .study import Fairness as Fairness
from .study import FairnessStudy as FairnessStudy
from .study import why_no_fairness as why_no_fairness

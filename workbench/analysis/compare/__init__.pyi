from .corpora import SharedWords as SharedWords
from .corpora import compare_corpora as compare_corpora
from .overlap import FIRST as FIRST
from .overlap import SECOND as SECOND
from .overlap import SHARED as SHARED
from .tokenizers import Comparison as Comparison
from .tokenizers import compare_tokenizers as compare_tokenizers

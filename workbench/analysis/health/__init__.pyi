from .check import Health as Health
from .check import Members as Members
from .check import check_class as check_class
from .check import check_health as check_health
from .classes import CLASSES as CLASSES
from .scripts import ScriptShare as ScriptShare

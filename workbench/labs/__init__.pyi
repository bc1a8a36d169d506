from .course import start as start
from .handouts import hand_out as hand_out
from .pooling import pool as pool

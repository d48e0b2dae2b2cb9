"""OptVS as published: one kernel version space over all the columns, which sees only the label."""

from ....table.questions import Questions
from .factvs import FactVS


class OptVS(FactVS):
    space = FactVS.kernel_space

    def modelled(self, questions: Questions) -> Questions:
        return questions.joined()

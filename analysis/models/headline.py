"""Page one's model, which is whichever of the others the settings name. `walk_forward` puts that one in its place."""

from riskbrief.analysis.models.protocol import Refit

LABEL = "Headline"
DESCRIPTION = "The model that gives the figures on page one. It is one of the others, fixed in advance by a setting."
REFIT: Refit = "month"

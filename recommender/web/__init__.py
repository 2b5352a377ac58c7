"""The viewers' pages: one module or package for each feature, routed in `recommender.urls`.

A view makes a `Personaliser`, asks it for film ids, has `serving.cards` turn those into cards, and
renders a template from `templates/pages`.
"""

from resolver.ui import review, shell, widgets

view = shell.workspace("Review pairs", resolved=True)
widgets.heading(
    "Same or different?",
    "These pairs teach the most. An answer holds for good, and no pair is asked twice.",
)
review.question(view)
review.learning(view)

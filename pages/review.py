from resolver.ui import review, shell

view = shell.workspace("Review pairs", resolved=True)
review.header(view)
review.question(view)

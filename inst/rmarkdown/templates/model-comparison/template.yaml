name: Model comparison
description: Notes that compare models and report Bayes factors, with every number computed live.
create_dir: false

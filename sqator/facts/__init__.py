"""Compare the clinical facts of two versions of a report. Call `evidence.gather`.

There is one way through, in three steps:

1. Read each report. `terms` holds the lexicon; `words` and `numbers` name each word; `phrases`
   and `negation` settle what the words mean together; `clauses` groups phrases and `roles` makes
   a Fact of each group; `reports` files the facts under their sections.
2. Look for each changed fact in the other report. `compare` lines the reports up, with `matching`
   and `places` to say what agrees; `checks` hands the fact to `findings`, `attributes` or
   `denials`, which write `notes`.
3. Judge each span. `blame` gives it the notes about its words; `bags` and `swaps` read the span
   itself, in case step 2 paired the wrong facts; `verdicts`, `features` and `differences` make
   the Evidence.
"""

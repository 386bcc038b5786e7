library(testthat)
library(occam)

test_check("occam")

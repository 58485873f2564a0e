# glmnet's side: DATA MIXING OUT. It fits each variable's path on the step before, prints the seconds, and writes the last coefficients.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1], check.names = FALSE)
table <- table[order(table$subject, table$time), ]
values <- as.matrix(table[, sort(setdiff(names(table), c("time", "subject")), method = "radix")])
now <- which(c(FALSE, table$subject[-1] == table$subject[-nrow(table)]))
standard <- function(x) scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
past <- standard(values[now - 1, ])
present <- standard(values[now, ])
path <- exp(seq(0, log(0.01), length.out = 100))
fit <- function(threshold) {
  sapply(seq_len(ncol(present)), function(j) {
    glmnet(past, present[, j], alpha = as.numeric(arguments[2]), lambda = path, standardize = FALSE, intercept = FALSE, thresh = threshold, maxit = 1e8)$beta[, 100]
  })
}
cat(system.time(usual <- fit(1e-7))[["elapsed"]])
jsonlite::write_json(list(names = colnames(past), usual = t(usual), exact = t(fit(1e-15))), arguments[3], digits = NA)

# GeneNet's and glassoFast's side of the benchmarks. Times leave out starting R and reading the file.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], check.names = FALSE)
values <- as.matrix(table[setdiff(names(table), c("time", "subject"))])

switch(arguments[1],
  shrink = { # DATA
    suppressMessages(library(GeneNet))
    cat(system.time(capture.output(
      extract.network(network.test.edges(ggm.estimate.pcor(values, verbose = FALSE), plot = FALSE, verbose = FALSE), verbose = FALSE)
    ))[["elapsed"]])
  },
  boot = { # DATA LAMBDA REPLICATES; prints the seconds of one
    penalty <- as.numeric(arguments[3]) * (1 - diag(ncol(values)))
    count <- as.integer(arguments[4])
    set.seed(1)
    cat(system.time(replicate(count, glassoFast::glassoFast(cor(values[sample(nrow(values), replace = TRUE), ]), penalty)))[["elapsed"]] / count)
  },
  glasso = { # DATA LAMBDA EDGES, where EDGES has edgewise's weights; prints seconds, then both errors from a tight solution
    library(glassoFast)
    penalty <- as.numeric(arguments[3]) * (1 - diag(ncol(values)))
    partial <- function(fit) -cov2cor(fit$wi) * upper.tri(fit$wi)
    seconds <- system.time(usual <- glassoFast(cor(values), penalty))[["elapsed"]]
    exact <- partial(glassoFast(cor(values), penalty, thr = 1e-8))
    edges <- na.omit(read.csv(arguments[4], na.strings = ""))
    ours <- matrix(0, ncol(values), ncol(values), dimnames = list(colnames(values), colnames(values)))
    ours[cbind(edges$from, edges$to)] <- edges$weight
    cat(seconds, max(abs(partial(usual) - exact)), max(abs((ours + t(ours)) * upper.tri(ours) - exact)))
  }
)

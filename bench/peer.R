# bnlearn's side of the benchmarks. Times leave out starting R and reading the file.
suppressMessages(library(bnlearn))

read_table <- function(path) {
  table <- read.csv(path, stringsAsFactors = TRUE, na.strings = "", check.names = FALSE)
  table[] <- lapply(table, function(column) if (is.integer(column)) as.numeric(column) else if (is.logical(column)) factor(column) else column)
  table
}

# A linear Gaussian network on a random DAG, with weights of 0.25 to 1 in size and unit noise.
random_network <- function(nodes, degree) {
  names <- sample(sprintf("X%04d", seq_len(nodes)))
  list(names = names, parents = lapply(seq_len(nodes), function(v) which(runif(v - 1) < degree / (nodes - 1))))
}

draw_gaussian <- function(network, rows) {
  values <- matrix(rnorm(rows * length(network$names)), rows, dimnames = list(NULL, network$names))
  for (v in seq_along(network$names)) {
    parents <- network$parents[[v]]
    weights <- runif(length(parents), 0.25, 1) * sample(c(-1, 1), length(parents), replace = TRUE)
    values[, v] <- values[, v] + values[, parents, drop = FALSE] %*% weights
  }
  arcs <- cbind(from = network$names[unlist(network$parents)], to = rep(network$names, lengths(network$parents)))
  list(table = as.data.frame(signif(values[, sort(network$names)], 7)), arcs = arcs)
}

draw <- function(shared, name, rows) {
  if (startsWith(name, "random")) {
    shape <- as.integer(strsplit(name, "-")[[1]][-1])
    return(draw_gaussian(random_network(shape[1], shape[2]), rows))
  }
  if (name == "ecoli70") {
    table <- read_table(file.path(shared, "data/ecoli70.csv"))
    dag <- empty.graph(names(table))
    arcs(dag) <- as.matrix(read.csv(file.path(shared, "data/ecoli70-true-arcs.csv")))
    return(list(table = signif(rbn(bn.fit(dag, table), rows), 7), arcs = arcs(dag)))
  }
  plain <- tempfile()
  writeLines(readLines(file.path(shared, "networks", paste0(name, ".bif.gz"))), plain)
  network <- read.bif(plain)
  table <- as.data.frame(lapply(rbn(network, rows), function(column) paste0("s", as.integer(column))), check.names = FALSE)
  list(table = Filter(function(column) length(unique(column)) > 1, table), arcs = arcs(network))
}

arguments <- commandArgs(trailingOnly = TRUE)
switch(arguments[1],
  sample = { # SHARED NAME ROWS SEED STEM
    set.seed(as.integer(arguments[5]))
    drawn <- draw(arguments[2], arguments[3], as.integer(arguments[4]))
    write.csv(drawn$arcs, paste0(arguments[6], "-true.csv"), row.names = FALSE)
    write.csv(drawn$table, paste0(arguments[6], ".csv"), row.names = FALSE, quote = FALSE)
  },
  rbn = { # MODEL ROWS
    network <- read.bif(arguments[2])
    cat(system.time(rbn(network, as.integer(arguments[3])))[["elapsed"]])
  },
  tables = { # MODEL; as peer.py does
    network <- get(paste0("read.", tools::file_ext(arguments[2])))(arguments[2])
    cat(jsonlite::toJSON(lapply(unclass(network), function(node) {
      cells <- if (length(node$parents)) aperm(node$prob, c(node$node, sort(node$parents, method = "radix"))) else node$prob
      sum(as.vector(cells) * seq_along(cells))
    }), auto_unbox = TRUE, digits = NA))
  },
  learn = { # DATA ALGORITHM GRAPH
    table <- read_table(arguments[2])
    seconds <- system.time(learned <- suppressWarnings(get(arguments[3])(table)))[["elapsed"]]
    write.csv(arcs(learned), arguments[4], row.names = FALSE)
    cat(seconds)
  },
  boot = { # DATA ALGORITHM REPLICATES
    table <- read_table(arguments[2])
    set.seed(1)
    cat(system.time(suppressWarnings(boot.strength(table, R = as.integer(arguments[4]), algorithm = arguments[3])))[["elapsed"]])
  }
)

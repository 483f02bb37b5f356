# Times the R peers on one thread, with package loading left out. Prints a job, a peer and milliseconds on each line.
suppressMessages({
  library(ape)
  library(castor)
  library(apTreeshape)
})
trees <- commandArgs(trailingOnly = TRUE)[1]

report <- function(job, peer, runs, work) {
  times <- replicate(runs, {
    started <- Sys.time()
    work()
    as.numeric(Sys.time() - started, units = "secs")
  })
  cat(job, peer, 1000 * median(times), "\n", sep = "\t")
}

report("simulate-dated", "castor", 7, function() {
  generate_tree_hbd_reverse(Ntips = 100, crown_age = 8, lambda = 1, mu = 0.5, rho = 1, Ntrees = 1000)
})
if (!dir.exists(trees)) quit()

file <- file.path(trees, "vascular-plants.nwk")
text <- readChar(file, file.size(file))
report("read", "castor", 15, function() read_tree(string = text))
report("read", "ape", 7, function() read.tree(text = text))

plants <- read_tree(string = text)
conifers <- read_tree(file = file.path(trees, "conifers.nwk"))
constant <- function(tree, fraction) {
  fit_hbd_model_on_grid(tree, fixed_rho0 = fraction, const_lambda = TRUE, const_mu = TRUE, condition = "crown")
}
report("birth-death-large", "castor", 7, function() constant(plants, 1))
report("birth-death-small", "castor", 31, function() constant(conifers, 0.78))

shape <- as.treeshape(multi2di(collapse.singles(plants)))
report("beta", "apTreeshape", 1, function() suppressWarnings(maxlik.betasplit(shape, confidence.interval = "none")))

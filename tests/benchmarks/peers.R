# Times the peers for peers.py: Rscript peers.R FOLDER. Reads JOB.csv there, and writes JOB.answer and JOB.seconds.
folder <- commandArgs(TRUE)[1]

glasso <- function(rows) qgraph::EBICglasso(cor(rows), nrow(rows), gamma = 0.5, verbose = FALSE)

polychoric <- function(rows) {
  rows <- as.data.frame(rows)
  lavaan::lavCor(rows, ordered = names(rows))
}

leave_one_out <- function(rows) {
  errors <- sapply(seq_len(nrow(rows)), function(left_out) {
    train <- scale(rows[-left_out, ])
    test <- (rows[left_out, ] - attr(train, "scaled:center")) / attr(train, "scaled:scale")
    precision <- qgraph::EBICglasso(cor(train), nrow(train), verbose = FALSE, returnAllResults = TRUE)$optwi
    drop(precision %*% test) / diag(precision)
  })
  rowMeans(errors^2)
}

jobs <- list(glasso_bfi = glasso, glasso_100 = glasso, polychoric = polychoric, leave_one_out = leave_one_out)
for (job in names(jobs)) {
  path <- function(ending) file.path(folder, paste0(job, ending))
  rows <- as.matrix(read.csv(path(".csv")))
  answer <- suppressWarnings(jobs[[job]](rows))
  times <- c()
  while (sum(times) < 3) {
    start <- Sys.time()
    suppressWarnings(jobs[[job]](rows))
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  write(unclass(answer), path(".answer"), ncolumns = 1)
  write(median(times), path(".seconds"))
}

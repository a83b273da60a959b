from threadpoolctl import threadpool_limits

import core  # noqa: F401  (loads the BLAS libraries, so that the limit reaches them)

threadpool_limits(1)  # small matrices gain nothing from threads, and parallel test workers lose

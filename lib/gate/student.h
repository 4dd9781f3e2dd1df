/* Student's t distribution, and Welch's interval for a difference of two means. */
#ifndef TT_GATE_STUDENT_H
#define TT_GATE_STUDENT_H

#include <stddef.h>

/* The chance that |T| passes `t`. The degrees of freedom need not be whole. */
double tt_student_p_value(double t, double df);

/* The t that |T| passes with the chance `alpha`. */
double tt_student_critical(double alpha, double df);

struct tt_sample_values {
    const double *values;
    size_t count;
};

struct tt_welch {
    double difference; /* the second mean less the first */
    double error;      /* its standard error; 0 if neither side varies */
    double df;
};

/* Each side needs two values or more. With none in `first`, this is the mean of `second`. */
struct tt_welch tt_welch(struct tt_sample_values first, struct tt_sample_values second);

/* Reorders the values. NAN if there are none. */
double tt_median(double *values, size_t count);

#endif

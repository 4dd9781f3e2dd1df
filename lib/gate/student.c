#include "gate/student.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

/* The continued fraction 1 + d1/(1 + d2/(1 + ...)) of DLMF 8.17.22, by Lentz's method. */
static double beta_fraction(double x, double a, double b)
{
    enum { MOST_TERMS = 1000 };
    double value = 1, above = 1, below = 0;
    for (int term = 1; term <= MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double d =
            (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + term - 1) * (a + term));
        above = 1 + d / above;
        below = 1 / (1 + d * below);
        value *= above * below;
        if (fabs(above * below - 1) < 1e-14)
            break;
    }
    return value;
}

/* The regularised incomplete beta function. Its fraction converges fast only below the mean. */
static double incomplete_beta(double x, double a, double b)
{
    double front = exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
    if (x < (a + 1) / (a + b + 2))
        return front / (a * beta_fraction(x, a, b));
    return 1 - front / (b * beta_fraction(1 - x, b, a));
}

double tt_student_p_value(double t, double df)
{
    return incomplete_beta(df / (df + t * t), df / 2, 0.5);
}

double tt_student_critical(double alpha, double df)
{
    enum { HALVINGS = 40 };
    double low = 0, high = 1;
    while (tt_student_p_value(high, df) > alpha) {
        low = high;
        high *= 2;
    }
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        if (tt_student_p_value(middle, df) > alpha)
            low = middle;
        else
            high = middle;
    }
    return high;
}

struct mean {
    double value, variance, df;
};

static struct mean mean_of(struct tt_sample_values sample)
{
    double value = 0, squares = 0, count = (double)sample.count;
    for (size_t i = 0; i < sample.count; i++) {
        double step = sample.values[i] - value;
        value += step / (double)(i + 1);
        squares += step * (sample.values[i] - value);
    }
    return (struct mean){value, squares / (count - 1) / count, count - 1};
}

struct tt_welch tt_welch(struct tt_sample_values first, struct tt_sample_values second)
{
    struct mean a = mean_of(first), b = mean_of(second);
    double variance = a.variance + b.variance;
    double spread = a.variance * a.variance / a.df + b.variance * b.variance / b.df;
    return (struct tt_welch){b.value - a.value, sqrt(variance),
                             spread > 0 ? variance * variance / spread : a.df + b.df};
}

double tt_welch_margin(struct tt_welch welch, double alpha)
{
    return welch.error * tt_student_critical(alpha, welch.df);
}

static int by_value(const void *a, const void *b)
{
    return TT_COMPARE(*(const double *)a, *(const double *)b);
}

double tt_median(double *values, size_t count)
{
    if (!count)
        return NAN;
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

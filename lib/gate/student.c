#include "gate/student.h"

#include <math.h>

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

/* Newton's method on log p against log t. That curve is concave, so it converges from any start. */
double tt_student_critical(double alpha, double df)
{
    enum { MAX_STEPS = 100 };
    double peak = exp(lgamma((df + 1) / 2) - lgamma(df / 2)) / sqrt(df * M_PI);
    double t = sqrt(-2 * log(alpha));
    for (int i = 0; i < MAX_STEPS; i++) {
        double p = tt_student_p_value(t, df), density = peak * pow(1 + t * t / df, -(df + 1) / 2);
        double step = log(p / alpha) * p / (2 * density * t);
        t *= exp(step);
        if (fabs(step) < 1e-7)
            break;
    }
    return t;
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
    struct mean b = mean_of(second);
    if (!first.count)
        return (struct tt_welch){b.value, sqrt(b.variance), b.df};
    struct mean a = mean_of(first);
    double variance = a.variance + b.variance;
    double spread = a.variance * a.variance / a.df + b.variance * b.variance / b.df;
    return (struct tt_welch){b.value - a.value, sqrt(variance),
                             spread > 0 ? variance * variance / spread : a.df + b.df};
}

/* Hoare's selection: puts the value of this rank in its place, with none larger before it. */
static void place_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        double pivot = values[rank];
        ptrdiff_t up = first, down = last;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (pivot < values[down])
                down--;
            if (up <= down) {
                double swapped = values[up];
                values[up++] = values[down];
                values[down--] = swapped;
            }
        }
        first = down < rank ? up : first;
        last = rank < up ? down : last;
    }
}

double tt_median(double *values, size_t count)
{
    if (!count)
        return NAN;
    size_t middle = count / 2;
    place_rank(values, (ptrdiff_t)count, (ptrdiff_t)middle);
    double below = values[count % 2 ? middle : 0];
    for (size_t i = 0; i < middle; i++)
        below = values[i] > below ? values[i] : below;
    return (below + values[middle]) / 2;
}

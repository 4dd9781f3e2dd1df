#include "gate/student.h"

#include "testing/testing.h"

START_TEST(critical_values_match_the_printed_tables)
{
    static const struct {
        double alpha, df, t;
    } table[] = {{0.05, 1, 12.706}, {0.05, 2, 4.303},   {0.05, 5, 2.571},  {0.05, 10, 2.228},
                 {0.01, 4, 4.604},  {0.01, 10, 3.169},  {0.01, 30, 2.750}, {0.001, 1, 636.619},
                 {0.001, 5, 6.869}, {0.001, 10, 4.587}, {0.5, 10, 0.700},  {0.05, 120, 1.980}};
    for (size_t i = 0; i < TT_COUNT(table); i++)
        ck_assert_double_eq_tol(tt_student_critical(table[i].alpha, table[i].df), table[i].t,
                                0.0006);
    ck_assert_double_eq_tol(tt_student_p_value(1, 1), 0.5, 1e-12);
}
END_TEST

/* The means' variances are 1/3 and 4/3, so df is (25/9) / (17/18). */
START_TEST(welch_matches_a_worked_case)
{
    struct tt_welch welch = tt_welch((struct tt_sample_values){(const double[]){1, 2, 3}, 3},
                                     (struct tt_sample_values){(const double[]){4, 6, 8}, 3});
    ck_assert_double_eq_tol(welch.difference, 4, 1e-12);
    ck_assert_double_eq_tol(welch.error * welch.error, 5.0 / 3, 1e-12);
    ck_assert_double_eq_tol(welch.df, 50.0 / 17, 1e-12);
}
END_TEST

START_TEST(median_of_an_even_count_lies_between)
{
    ck_assert_double_eq(tt_median((double[]){9, 1, 2}, 3), 2);
    ck_assert_double_eq(tt_median((double[]){9, 1, 2, 4}, 4), 3);
}
END_TEST

TT_RUN_TESTS(critical_values_match_the_printed_tables, welch_matches_a_worked_case,
             median_of_an_even_count_lies_between)

/* Hoare's selection, in linear time. */
#include "base/quantile.h"

float select_rank(float *values, int count, int rank)
{
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = values[rank];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                float value = values[i];
                values[i++] = values[j];
                values[j--] = value;
            }
        }
        low = j < rank ? i : low;
        high = i > rank ? j : high;
    }
    return values[rank];
}

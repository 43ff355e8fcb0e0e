#include <algorithm>
#include <iostream>

int main() {
    int count;
    std::cin >> count;
    int *values = new int[count];
    for (int i = 0; i < count; i++) std::cin >> values[i];
    std::sort(values, values + count);
    std::cout << "Median: " << values[count / 2] << '\n';
}

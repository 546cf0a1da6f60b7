// Prints the steps of a queue that adds up all its elements for each `sum`.
#include <iostream>
#include <string>
int main() {
  long q, x, size = 0, steps = 0;
  std::string form;
  for (std::cin >> q; q--;) {
    std::cin >> form;
    if (form == "push") std::cin >> x, size++;
    if (form == "pop" && size > 0) size--;
    if (form == "sum") steps += size;
  }
  std::cout << steps << "\n";
}

// What an emitted C++ program may use. A line `//: NAME ...` starts a section, which is copied into
// a program that uses one of those names. A program gives each constant its own value.

//: sort min max find clamp replace any_of unique
#include <algorithm>
//: LLONG_MAX
#include <climits>
//: EOF
#include <cstdio>
//: exit
#include <cstdlib>
//: cout
#include <iostream>
//: map
#include <map>
//: set
#include <set>
//: istringstream
#include <sstream>
//: string to_string
#include <string>
//: tuple
#include <tuple>
//: unordered_map
#include <unordered_map>
//: exchange pair move
#include <utility>
//: vector
#include <vector>
//: ---

//: Number
using Number = long long;

//: wide_Number
__extension__ using Number = __int128;

//: List
using List = std::vector<Number>;

//: GREATEST
const Number GREATEST = LLONG_MAX;

//: wide_GREATEST
const Number GREATEST = (Number(1) << 126) - 1 + (Number(1) << 126);

//: absolute abs
Number absolute(Number x) { return x < 0 ? -x : x; }

//: div_floor /
Number div_floor(Number x, Number d) { return x / d - (x % d != 0 && (x < 0) != (d < 0)); }

//: mod_floor %
Number mod_floor(Number x, Number d) { return x % d != 0 && (x < 0) != (d < 0) ? x % d + d : x % d; }

//: power **
Number power(Number x, Number e) { return e == 0 ? 1 : e == 1 ? x : power(x * x, e / 2) * (e % 2 ? x : 1); }

//: shifted_up <<
Number shifted_up(Number x, Number by) { return x * (Number(1) << by); }

//: shifted_down >>
Number shifted_down(Number x, Number by) { return x >> std::min<Number>(by, 8 * sizeof x - 1); }

//: divides
bool divides(Number d, Number x) { return d == 0 ? x == 0 : x % d == 0; }

//: gcd
Number gcd(Number a, Number b) { return b != 0 ? gcd(b, a % b) : a < 0 ? -a : a; }

//: lowbit
Number lowbit(Number x) { return x & -x; }

//: trailing_zeros
Number trailing_zeros(Number x) { return x == 0 || x % 2 != 0 ? 0 : 1 + trailing_zeros(x / 2); }

//: bit_length
Number bit_length(Number x) { return x == 0 ? 0 : 1 + bit_length(x / 2); }

//: popcount
Number popcount(Number x) { return x == 0 ? 0 : x % 2 + popcount(x / 2); }

//: isqrt
Number isqrt(Number x) {
    Number root = x < 2 ? x : 2 * isqrt(x / 4) + 1;
    return root * root > x ? root - 1 : root;
}

//: is_square
bool is_square(Number x) { return x >= 0 && isqrt(x) * isqrt(x) == x; }

//: is_power_of_two
bool is_power_of_two(Number x) { return x > 0 && (x & (x - 1)) == 0; }

//: is_prime
bool is_prime(Number x) {
    for (Number d = 2; d * d <= x; d++) if (x % d == 0) return false;
    return x > 1;
}

//: wide_decimal
std::string wide_decimal(Number x) {
    if (x < 0) return "-" + wide_decimal(-x);
    return (x < 10 ? "" : wide_decimal(x / 10)) + char('0' + x % 10);
}

//: contains
bool contains(const List& list, Number x) { return std::find(list.begin(), list.end(), x) != list.end(); }

//: is_natural
bool is_natural(const List& list) { return !std::any_of(list.begin(), list.end(), [](Number x) { return x < 0; }); }

//: exceeds
bool exceeds(const List& list, Number most) { return std::any_of(list.begin(), list.end(), [=](Number x) { return x > most; }); }

//: slice
List slice(const List& list, Number start, Number end = GREATEST) {
    end = std::min<Number>(end, list.size());
    return {list.begin() + std::min(start, end), list.begin() + end};
}

//: joined
List operator+(List a, const List& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

//: pop
template <class Item> Item pop(std::vector<Item>& items) {
    Item last = std::move(items.back());
    items.pop_back();
    return last;
}

//: sorted
List sorted(List list) {
    std::sort(list.begin(), list.end());
    return list;
}

//: backwards
List backwards(const List& list) { return {list.rbegin(), list.rend()}; }

//: distinct
List distinct(List list) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    return list;
}

//: gaps
List gaps(const List& list) {
    List found;
    for (size_t i = 1; i < list.size(); i++) found.push_back(list[i] - list[i - 1]);
    return found;
}

//: runs
List runs(const List& list) {
    List lengths;
    for (size_t i = 0; i < list.size(); i++) {
        if (i == 0 || list[i] != list[i - 1]) lengths.push_back(0);
        lengths.back()++;
    }
    return lengths;
}

//: runs_of
List runs_of(const List& list, Number x) {
    List lengths;
    for (size_t i = 0; i < list.size(); i++) {
        if (list[i] != x) continue;
        if (i == 0 || list[i - 1] != x) lengths.push_back(0);
        lengths.back()++;
    }
    return lengths;
}

//: counts
List counts(const List& list) { return runs(sorted(list)); }

//: prime_factors
List prime_factors(Number x) {
    List found;
    if (x < 0) x = -x;
    for (Number d = 2; d * d <= x; d += 1 + d % 2) {
        for (; x % d == 0; x /= d) found.push_back(d);
    }
    if (x > 1) found.push_back(x);
    return found;
}

//: divisors
// The divisors of x from `first` to `last`, ascending. Each up to the square root gives two.
List divisors(Number x, Number first, Number last) {
    List found;
    for (Number d = first; x == 0 && d <= last; d++) found.push_back(d);
    for (Number d = 1, size = x < 0 ? -x : x; d * d <= size && d <= last; d++) {
        if (size % d != 0) continue;
        if (first <= d && d <= last) found.push_back(d);
        if (d * d != size && first <= size / d && size / d <= last) found.push_back(size / d);
    }
    std::sort(found.begin(), found.end());
    return found;
}

//: combinations
// Every list whose elements lie between those of these two.
std::vector<List> combinations(const List& firsts, const List& lasts) {
    std::vector<List> found(1);
    for (size_t i = 0; i < firsts.size(); i++) {
        for (List list : std::exchange(found, {})) {
            for (list.push_back(firsts[i]); list[i] <= lasts[i]; list[i]++) found.push_back(list);
        }
    }
    return found;
}

//: packed
// A number that tells a list from every other.
Number packed(const List& list, Number base) {
    Number number = 0;
    for (Number x : list) number = number * base + x + 1;
    return number;
}

//: mex
Number mex(const List& values) {
    std::vector<char> seen(values.size() + 1);
    for (Number value : values) if (value < Number(values.size())) seen[value] = 1;
    return std::find(seen.begin(), seen.end(), 0) - seen.begin();
}

//: fail
[[noreturn]] void fail(const std::string& why) {
    std::cerr << why << '\n';
    std::exit(1);
}

//: has_field
bool has_field(std::istream& input = std::cin) { return (input >> std::ws).peek() != EOF; }

//: read_number
Number read_number(std::istream& input = std::cin) {
    std::string field;
    if (!(input >> field)) fail("the input ends too soon");
    Number number = 0;
    for (char digit : field) {
        if (digit < '0' || digit > '9' || number >= GREATEST / 10) fail("cannot read the number " + field);
        number = 10 * number + (digit - '0');
    }
    return number;
}

//: read_list
List read_list(Number length) {
    List list;
    while (length-- > 0) list.push_back(read_number());
    return list;
}

//: ALPHABET
// A letter is held as its place here.
const std::string ALPHABET = "";

//: read_word
// An empty word is blank, or in quotes.
List read_word(bool is_empty) {
    std::string word;
    if (is_empty && (std::cin >> std::ws).peek() != '"') return {};
    if (!(std::cin >> word)) fail("the input ends too soon");
    if (word.size() > 1 && word[0] == '"' && word.back() == '"') word = word.substr(1, word.size() - 2);
    if (word.find_first_not_of(ALPHABET) != word.npos) fail("cannot read the word " + word);
    List letters;
    for (char letter : word) letters.push_back(ALPHABET.find(letter));
    return letters;
}

//: read_line
List read_line(const std::string& separators) {
    std::string line;
    std::getline(std::cin, line);
    for (char separator : separators) std::replace(line.begin(), line.end(), separator, ' ');
    std::istringstream fields(line);
    List numbers;
    while (has_field(fields)) numbers.push_back(read_number(fields));
    return numbers;
}

//: PACKED
// Each character holds six bits of a table, as its place among the digits.
const std::string PACKED = "";

//: unpacked
Number unpacked(Number index, Number bits) {
    static const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    return digits.find(PACKED[index * bits / 6]) >> (index * bits % 6) & ((1 << bits) - 1);
}

//: BASE
// The places of a numeral are worth 1 and BASE, and then each is a sum of the last two by FACTORS.
const Number BASE = 2;

//: FACTORS
const List FACTORS = {2, 0};

//: add_place
void add_place(List& places) { places.push_back(FACTORS[0] * places.back() + FACTORS[1] * places[places.size() - 2]); }

//: columns
// The digits of some numbers side by side, the lowest first. The largest place that fits is taken first.
List columns(const List& numbers) {
    List places = {1, BASE};
    for (Number number : numbers) while (places.back() <= number) add_place(places);
    List found(places.size() - 1);
    Number weight = 1;
    for (Number number : numbers) {
        for (size_t place = found.size(); place-- > 0;) {
            for (; number >= places[place]; number -= places[place]) found[place] += weight;
        }
        weight *= BASE;
    }
    return found;
}

//: NEXT
// An automaton reads those. Here is each state's row of next states, and then whether it accepts.
const List NEXT = {0};

//: ACCEPTS
const List ACCEPTS = {0};

//: is_accepted
bool is_accepted(const List& numbers) {
    size_t state = 0, width = NEXT.size() / ACCEPTS.size();
    for (Number column : columns(numbers)) state = NEXT[state * width + column];
    return ACCEPTS[state];
}

//: accepted_value
// The automaton accepts the numbers beside their value, so every value is followed at once.
// Those that lead nowhere may wrap around, harmlessly.
Number accepted_value(const List& numbers) {
    List input = columns(numbers);
    std::map<int, unsigned long long> values = {{0, 0}};
    unsigned long long worth = 1, next_worth = BASE, width = NEXT.size() / ACCEPTS.size();
    for (size_t place = 0; place <= input.size() + ACCEPTS.size(); place++) {
        int column = place < input.size() ? input[place] : 0;
        for (auto [state, value] : std::exchange(values, {})) {
            if (place >= input.size() && ACCEPTS[state]) return value;
            for (int digit = 0; digit < BASE; digit++) {
                values[NEXT[state * width + column + digit * width / BASE]] = value + digit * worth;
            }
        }
        worth = std::exchange(next_worth, FACTORS[0] * next_worth + FACTORS[1] * worth);
    }
    return 0;
}

//: NODES
// For each kind of move, an automaton reads the position and the choices side by side, the lowest
// digits first, and accepts the winning moves. A node holds the index of a number, and then where
// each of its digits leads: to a node, or if that is negative, to the state `~edge`.
const List NODES = {0};

//: EDGES
const List EDGES = {0};

//: WINNING
const List WINNING = {0};

//: PLACES
const Number PLACES = 0;

//: solutions
// The choices that an automaton accepts beside the known numbers, ascending, and at most `most`.
std::vector<List> solutions(int start, const List& known, int choices, Number most) {
    List places = {1, BASE};
    while (Number(places.size()) < PLACES) add_place(places);
    std::vector<std::vector<int>> digits(places.size(), std::vector<int>(known.size() + choices));
    for (size_t track = 0; track < known.size(); track++) {
        Number rest = known[track];
        for (size_t place = places.size(); place-- > 0; rest %= places[place]) digits[place][track] = rest / places[place];
    }
    std::vector<List> found;
    std::set<std::pair<size_t, int>> dead_ends;
    auto walk = [&](auto& walk, size_t place, int state, const List& values) -> void {
        if (place == places.size()) {
            if (WINNING[state]) found.push_back(values);
            return;
        }
        if (dead_ends.count({place, state})) return;
        size_t before = found.size();
        int ways = 1, base = BASE;
        for (int choice = 0; choice < choices; choice++) ways *= base;
        for (int way = 0; way < ways && Number(found.size()) < most; way++) {
            List longer = values;
            for (int choice = 0, rest = way; choice < choices; choice++, rest /= base) {
                digits[place][known.size() + choice] = rest % base;
                longer[choice] += rest % base * places[place];
            }
            int edge = EDGES[state];
            while (edge >= 0) edge = NODES[edge + 1 + digits[place][NODES[edge]]];
            walk(walk, place + 1, ~edge, longer);
        }
        if (found.size() == before) dead_ends.insert({place, state});
    };
    walk(walk, 0, start, List(choices));
    std::sort(found.begin(), found.end());
    return found;
}

// Compares the output with the answer line by line. White space at the end of a line and blank
// lines at the end are forgiven; all other spacing must match.
//
//   lines INPUT ANSWER FEEDBACK [float_absolute_tolerance E] [float_relative_tolerance E]
//         [ignore case] < OUTPUT

#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Texts = std::vector<std::string>;

double absolute = -1, relative = -1;
bool ignore_case = false;

bool is_space(char c) { return std::isspace(static_cast<unsigned char>(c)); }

Texts read_lines(std::FILE *file) {
    Texts lines(1);
    for (int c; (c = std::getc(file)) != EOF;) {
        if (c == '\n') lines.emplace_back();
        else lines.back() += static_cast<char>(ignore_case ? std::tolower(c) : c);
    }
    for (std::string &line : lines) {
        while (!line.empty() && is_space(line.back())) line.pop_back();
    }
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
}

// The tokens of a line, and the runs of white space between them.
Texts pieces(const std::string &line) {
    Texts found;
    for (char c : line) {
        if (found.empty() || is_space(c) != is_space(found.back().back())) found.emplace_back();
        found.back() += c;
    }
    return found;
}

bool read_number(const std::string &token, double &value) {
    if (token.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char *end;
    value = std::strtod(token.c_str(), &end);
    return *end == '\0' && std::isfinite(value);
}

bool same_piece(const std::string &expected, const std::string &actual) {
    if (expected == actual) return true;
    double want, got;
    if (!read_number(expected, want) || !read_number(actual, got)) return false;
    double error = std::fabs(want - got);
    return error <= absolute || (relative >= 0 && error <= relative * std::fabs(want));
}

bool same_line(const std::string &expected, const std::string &actual) {
    Texts want = pieces(expected), got = pieces(actual);
    if (want.size() != got.size()) return false;
    for (std::size_t i = 0; i < want.size(); i++) {
        if (!same_piece(want[i], got[i])) return false;
    }
    return true;
}

std::string shown(const Texts &lines, std::size_t index) {
    return index < lines.size() ? "`" + lines[index].substr(0, 60) + "`" : "nothing";
}

int main(int argc, char **argv) {
    std::FILE *answer = argc >= 4 ? std::fopen(argv[2], "rb") : nullptr;
    if (!answer) return 1;
    for (int i = 4; i + 1 < argc; i += 2) {
        std::string flag = argv[i];
        if (flag == "ignore") ignore_case = true;
        else (flag == "float_absolute_tolerance" ? absolute : relative) = std::atof(argv[i + 1]);
    }
    Texts want = read_lines(answer), got = read_lines(stdin);
    for (std::size_t i = 0; i < want.size() || i < got.size(); i++) {
        if (i < want.size() && i < got.size() && same_line(want[i], got[i])) continue;
        std::string path = std::string(argv[3]) + "/judgemessage.txt";
        if (std::FILE *message = std::fopen(path.c_str(), "w")) {
            std::fprintf(message, "line %zu: expected %s, got %s\n", i + 1, shown(want, i).c_str(),
                         shown(got, i).c_str());
        }
        return 43;
    }
    return 42;
}

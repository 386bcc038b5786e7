// An expression in parameters and data, as a list of operations that each use earlier ones.
#pragma once

#include <string>
#include <vector>

#include "base/types.h"
#include "model/tape_ops.h"

namespace occam {

struct Node {
  // An operation on nodes `first` and `second`, or else a leaf.
  const Operation* operation = nullptr;
  Index first = 0;
  Index second = 0;

  double constant = 0;
  bool is_scale = false;         // a constant that RowDensities may stretch
  const double* data = nullptr;  // a value for each row
  Index parameter = -1;
  const int* codes = nullptr;  // each row uses parameter + code - 1

  bool by_row = false;
  bool by_parameter = false;

  bool is(const char* name, int arity = 1) const {
    return operation == &find_operation(name, arity);
  }
};

// Some results for each row, and the nodes that they need.
struct Program {
  std::vector<Node> nodes;
  Indices results;
  Index rows = 0;
};

Program needed_nodes(const std::vector<Node>& nodes, const Indices& results);

class Tape;

// A node of a tape, with the arithmetic that adds more.
struct Term {
  Tape* tape;
  Index node;
};

// It does not own the data and codes of its leaves.
class Tape {
 public:
  Term constant(double value, bool is_scale = false);
  Term data(const double* values);
  Term parameter(Index index, const int* codes = nullptr);
  // It undoes log(exp(x)) and its like, so that probabilities stay accurate in their tails.
  Term apply(const std::string& name, Term a);
  Term apply(const std::string& name, Term a, Term b);
  Term apply(const std::string& name, const std::vector<Term>& arguments) {
    return arguments.size() == 2 ? apply(name, arguments[0], arguments[1])
                                 : apply(name, arguments.at(0));
  }

  // The nodes that `result` needs, ending with it.
  std::vector<Node> compile(Term result) const { return compile({result}, 0).nodes; }
  Program compile(const std::vector<Term>& results, Index rows) const;

 private:
  Term add(Node node);
  Term add_operation(const std::string& name, int arity, Term a, Term b);

  std::vector<Node> nodes_;
};

inline Term operator+(Term a, Term b) { return a.tape->apply("+", a, b); }
inline Term operator-(Term a, Term b) { return a.tape->apply("-", a, b); }
inline Term operator*(Term a, Term b) { return a.tape->apply("*", a, b); }
inline Term operator/(Term a, Term b) { return a.tape->apply("/", a, b); }
inline Term operator-(Term a) { return a.tape->apply("-", a); }
inline Term operator+(Term a, double b) { return a + a.tape->constant(b); }
inline Term operator-(Term a, double b) { return a + -b; }
inline Term operator-(double a, Term b) { return b.tape->constant(a) - b; }
inline Term operator*(double a, Term b) { return b.tape->constant(a) * b; }
inline Term exp(Term a) { return a.tape->apply("exp", a); }
inline Term log(Term a) { return a.tape->apply("log", a); }
inline Term square(Term a) { return a.tape->apply("square", a); }
inline Term sqrt(Term a) { return a.tape->apply("sqrt", a); }

}  // namespace occam

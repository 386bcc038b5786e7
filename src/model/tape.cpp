#include "model/tape.h"

namespace occam {

Term Tape::add(Node node) {
  nodes_.push_back(node);
  return {this, length(nodes_) - 1};
}

Term Tape::constant(double value, bool is_scale) {
  Node node;
  node.is_scale = is_scale;
  node.constant = value;
  return add(node);
}

Term Tape::data(const double* values) {
  Node node;
  node.data = values;
  node.by_row = true;
  return add(node);
}

Term Tape::parameter(Index index, const int* codes) {
  Node node;
  node.parameter = index;
  node.codes = codes;
  node.by_row = codes != nullptr;
  node.by_parameter = true;
  return add(node);
}

Term Tape::add_operation(const std::string& name, int arity, Term a, Term b) {
  Node node{&find_operation(name, arity), a.node, b.node};
  node.by_row = nodes_[a.node].by_row || nodes_[b.node].by_row;
  node.by_parameter = nodes_[a.node].by_parameter || nodes_[b.node].by_parameter;
  return add(node);
}

Term Tape::apply(const std::string& name, Term a) {
  const Node inner = nodes_[a.node];
  const Term x{this, inner.first};
  if ((name == "-" && inner.is("-")) || (name == "log" && inner.is("exp")) ||
      (name == "log1p" && inner.is("expm1"))) {
    return x;
  }
  if (name == "log" && inner.is("plogis")) return apply("-", apply("softplus", apply("-", x)));
  if (name == "log" && inner.is("pnorm")) return apply("log_pnorm", x);
  if (name == "log" && inner.is("-") && nodes_[x.node].is("expm1")) {
    return apply("log1m_exp", Term{this, nodes_[x.node].first});
  }
  if (name == "log1p" && inner.is("-")) {
    // For a symmetric distribution function, 1 - F(x) = F(-x).
    const Node chance = nodes_[x.node];
    if (chance.is("plogis") || chance.is("pnorm")) {
      return apply("log", apply(chance.operation->name, apply("-", Term{this, chance.first})));
    }
  }
  return add_operation(name, 1, a, a);
}

Term Tape::apply(const std::string& name, Term a, Term b) {
  if (name == "^" && nodes_[b.node].constant == 2) return apply("square", a);
  return add_operation(name, 2, a, b);
}

Program Tape::compile(const std::vector<Term>& results, Index rows) const {
  Indices places;
  for (const Term result : results) places.push_back(result.node);
  Program program = needed_nodes(nodes_, places);
  program.rows = rows;
  return program;
}

Program needed_nodes(const std::vector<Node>& nodes, const Indices& results) {
  std::vector<bool> needed(nodes.size());
  for (const Index result : results) needed[result] = true;
  for (Index k = length(nodes) - 1; k >= 0; --k) {
    if (needed[k] && nodes[k].operation != nullptr) {
      needed[nodes[k].first] = needed[nodes[k].second] = true;
    }
  }
  Program program;
  Indices places(needed.size());
  for (Index k = 0; k < length(nodes); ++k) {
    if (!needed[k]) continue;
    places[k] = length(program.nodes);
    Node& node = program.nodes.emplace_back(nodes[k]);
    node.first = places[node.first];
    node.second = places[node.second];
  }
  for (const Index result : results) program.results.push_back(places[result]);
  return program;
}

}  // namespace occam

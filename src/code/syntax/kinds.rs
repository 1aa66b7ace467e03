//! What kind of thing a node is, in words that hold for all five languages.

use regex::regex;

use super::Node;

/// Code that runs for some inputs only.
const BRANCHES: [&str; 12] = [
    "if_statement",
    "if_expression",
    "switch_statement",
    "switch_expression",
    "match_statement",
    "match_expression",
    "conditional_expression",
    "ternary_expression",
    "boolean_operator",
    "catch_clause",
    "except_clause",
    "else_clause",
];

const CLASSES: [&str; 8] = [
    "class_definition",
    "field_declaration_list",
    "class_body",
    "interface_body",
    "enum_body",
    "enum_variant_list",
    "impl_item",
    "trait_item",
];

impl<'t> Node<'t> {
    pub fn is_loop(self) -> bool {
        self.is(&["for_statement", "while_statement", "do_statement", "for_range_loop"])
            || self.is(&["enhanced_for_statement", "for_expression", "while_expression"])
            || self.is(&["loop_expression"])
    }

    pub fn is_function(self) -> bool {
        self.is(&["function_definition", "function_item", "method_declaration"])
    }

    pub fn is_assignment(self) -> bool {
        self.kind() == "assignment"
            || (self.kind() == "assignment_expression"
                && matches!(self.field_text("operator"), "=" | ""))
    }

    /// The statements of a block; any other node stands for itself.
    pub fn statements(self) -> Vec<Self> {
        if self.is(&["compound_statement", "block"]) {
            self.children().collect()
        } else {
            vec![self]
        }
    }

    /// Whether its children are the members of a class or the like.
    pub fn is_class(self) -> bool {
        self.is(&CLASSES)
    }

    /// Whether it is an `if`.
    pub fn is_branch(self) -> bool {
        self.is(&["if_statement", "if_expression"])
    }

    /// Whether it runs for some inputs only. Python's test of `__name__` always holds.
    pub fn is_conditional(self) -> bool {
        let upwards = std::iter::once(self).chain(self.ancestors());
        upwards.zip(self.ancestors()).any(|(child, outer)| {
            outer.is(&BRANCHES)
                && child.role() != "condition"
                && !outer.field_text("condition").contains("__name__")
        })
    }

    /// Whether it reads standard input with one of the language's own functions.
    pub fn reads_input(self) -> bool {
        let reader = regex!(
            r"^(?-u:\w*scanf(_s)?|f?gets(_s)?|getline|getchar|input|next([A-Z]\w*)?|read(_?[lL]ines?)?)$"
        );
        self.subtree().any(|part| {
            matches!(part.text(), "cin" | "stdin")
                || part.callee().is_some_and(|it| reader.is_match(it))
        })
    }
}

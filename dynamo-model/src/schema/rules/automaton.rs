//! A set of byte strings as a nondeterministic automaton, and whether two such sets have a common member.
//!
//! Every edge leads forwards or back to its own node. So one pass over the pairs of nodes, in order, finds all that
//! both automata can reach on the same text, with no stack and no pair visited twice.

/// The most nodes, counting the accepting one. Past it an automaton accepts more than it was told to, never less.
const NODES: usize = 2048;

/// A set of bytes.
#[derive(Clone, Copy)]
pub(super) struct Class {
    ascii: u128,
    others: u128,
}

impl Class {
    pub(super) const ANY: Self = Self { ascii: u128::MAX, others: u128::MAX };

    pub(super) const fn byte(byte: u8) -> Self {
        if byte < 128 { Self { ascii: 1 << byte, others: 0 } } else { Self { ascii: 0, others: 1 << (byte - 128) } }
    }

    pub(super) const fn of(alphabet: &str) -> Self {
        let mut class = Self { ascii: 0, others: 0 };
        each!(byte in alphabet.as_bytes() => { class = class.or(Self::byte(*byte)) });
        class
    }

    pub(super) const fn or(self, other: Self) -> Self {
        Self { ascii: self.ascii | other.ascii, others: self.others | other.others }
    }

    pub(super) const fn without(self, ascii: u8) -> Self {
        Self { ascii: self.ascii & !Self::byte(ascii).ascii, ..self }
    }
}

#[derive(Clone, Copy)]
enum Node {
    /// Reads one byte, and goes to the next node.
    One(Class),
    /// Reads any number of bytes, and goes to the next node.
    Many(Class),
    /// Goes to the next node, or to this one.
    Fork(usize),
    Jump(usize),
    Accept,
}

/// A fork or jump whose target is not known yet.
pub(super) struct Open(usize);

pub(super) struct Automaton {
    /// The node after the last that was added accepts.
    nodes: [Node; NODES],
    length: usize,
}

impl Automaton {
    /// Accepts the empty text. Each method below adds to the end of what it accepts.
    pub(super) const EMPTY: Self = Self { nodes: [Node::Accept; NODES], length: 0 };

    const fn push(&mut self, node: Node) -> Open {
        let at = self.length;
        if at < NODES - 1 {
            self.nodes[at] = node;
            self.length += 1;
        } else {
            self.nodes[at - 1] = Node::Many(Class::ANY);
        }
        Open(at)
    }

    pub(super) const fn literal(&mut self, text: &str) {
        each!(byte in text.as_bytes() => {
            self.push(Node::One(Class::byte(*byte)));
        });
    }

    pub(super) const fn exactly(&mut self, mut count: u8, class: Class) {
        while count > 0 {
            self.push(Node::One(class));
            count -= 1;
        }
    }

    pub(super) const fn any_number(&mut self, class: Class) {
        self.push(Node::Many(class));
    }

    /// Starts the first of two alternatives.
    pub(super) const fn either(&mut self) -> Open {
        self.push(Node::Fork(0))
    }

    /// Ends the first alternative, and starts the second.
    pub(super) const fn or_else(&mut self, first: Open) -> Open {
        let second = self.push(Node::Jump(0));
        self.join(first);
        second
    }

    /// Ends the second alternative. Once the nodes run out, it leads to the last one, which reads anything.
    pub(super) const fn join(&mut self, open: Open) {
        if let Node::Fork(target) | Node::Jump(target) = &mut self.nodes[open.0] {
            *target = self.length;
            if self.length == NODES - 1 {
                *target -= 1;
                self.nodes[NODES - 2] = Node::Many(Class::ANY);
            }
        }
    }

    pub(super) const fn one_of(&mut self, words: &[&str]) {
        let mut needed = 0;
        each!(word in words => { needed += word.len() + 2 });
        // Too many words are stood in for by their letters, which leaves room for the literals after them.
        if needed > (NODES - self.length) * 3 / 4 {
            let mut letters = Class::of("");
            each!(word in words => { letters = letters.or(Class::of(word)) });
            return self.any_number(letters);
        }
        let [others @ .., last] = words else { return self.exactly(1, Class::of("")) };
        // Each word jumps to the end of the next, and so on to the end of the last.
        let mut exit = None;
        each!(word in others => {
            let fork = self.either();
            self.literal(word);
            if let Some(exit) = exit {
                self.join(exit);
            }
            exit = Some(self.or_else(fork));
        });
        self.literal(last);
        if let Some(exit) = exit {
            self.join(exit);
        }
    }

    /// Whether both accept some text.
    pub(super) const fn meets(&self, other: &Self) -> bool {
        // Bit `b` of row `a`: one text leads to our node `a` and to their node `b`.
        let mut reached = [[0u128; NODES / 128]; NODES];
        macro_rules! reach {
            ($a:expr, $b:expr) => {
                reached[$a][$b / 128] |= 1 << ($b % 128)
            };
        }
        reached[0][0] = 1;
        let mut a = 0;
        while a <= self.length {
            let mut word = 0;
            while word * 128 <= other.length {
                let bits = reached[a][word];
                if bits == 0 {
                    word += 1;
                    continue;
                }
                let b = word * 128 + bits.trailing_zeros() as usize;
                reached[a][word] = bits & (bits - 1);
                let (ours, theirs) = (&self.nodes[a], &other.nodes[b]);
                match (ours, theirs) {
                    (Node::Accept, Node::Accept) => return true,
                    (Node::Jump(to), _) => reach!(*to, b),
                    (_, Node::Jump(to)) => reach!(a, *to),
                    (Node::Fork(to), _) => {
                        reach!(a + 1, b);
                        reach!(*to, b);
                    }
                    (_, Node::Fork(to)) => {
                        reach!(a, b + 1);
                        reach!(a, *to);
                    }
                    (Node::One(x) | Node::Many(x), Node::One(y) | Node::Many(y))
                        if x.ascii & y.ascii != 0 || x.others & y.others != 0 =>
                    {
                        match (ours, theirs) {
                            (Node::One(_), Node::One(_)) => reach!(a + 1, b + 1),
                            (Node::One(_), _) => reach!(a + 1, b),
                            (_, Node::One(_)) => reach!(a, b + 1),
                            _ => {}
                        }
                    }
                    _ => {}
                }
                if let Node::Many(_) = ours {
                    reach!(a + 1, b);
                }
                if let Node::Many(_) = theirs {
                    reach!(a, b + 1);
                }
            }
            a += 1;
        }
        false
    }
}

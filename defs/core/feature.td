// Processors, the features that they have, and the tree of generations that their encodings follow.

class SubtargetFeature<string attribute, string help, list<SubtargetFeature> also = []> {
  // Its name in -mattr. In Rust it is `feature::NAME`, after the record's name less `Feature`.
  string name = attribute;
  string description = help;
  list<SubtargetFeature> implies = also;
  // The names of the features that turning this one on turns off.
  list<string> excludes = [];
  // How many register units a lane mask takes, if this feature decides that.
  int laneMaskSize = 0;
}

// A generation has its parent's encodings and features, until something says otherwise.
class Generation<string text, list<Generation> after = [], list<SubtargetFeature> gains = [],
                 list<SubtargetFeature> loses = []> {
  string name = text;
  // At most one.
  list<Generation> parent = after;
  list<SubtargetFeature> adds = gains;
  list<SubtargetFeature> drops = loses;
  // The Cargo feature that builds its encodings in. With none, they always are.
  string cargoFeature = "";
}

class Processor<string text, Generation of, list<SubtargetFeature> extra = [], list<string> otherNames = []> {
  string name = text;
  Generation generation = of;
  list<SubtargetFeature> features = extra;
  list<string> aliases = otherNames;
  // It is no real processor, and messages do not offer it.
  bit isStandIn = false;
}

// Where a fact holds: on the generations in `from` and their descendants (all, if it is empty), but
// not on those in `until` or their descendants, with every feature in `with` and none in `without`.
class When<list<Generation> from_ = [], list<Generation> until_ = [],
           list<SubtargetFeature> with_ = [], list<SubtargetFeature> without_ = []> {
  list<Generation> from = from_;
  list<Generation> until = until_;
  list<SubtargetFeature> with = with_;
  list<SubtargetFeature> without = without_;
}
def Everywhere : When;
class Since<Generation first> : When<[first]>;
class Before<Generation end> : When<[], [end]>;
class Between<Generation first, Generation end> : When<[first], [end]>;
class Having<SubtargetFeature feature> : When<[], [], [feature]>;
class Lacking<SubtargetFeature feature> : When<[], [], [], [feature]>;

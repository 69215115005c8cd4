def FeatureM : SubtargetFeature<"m", "Multiplication and division">;
def FeatureZba : SubtargetFeature<"zba", "Address generation">;
def FeatureZbb : SubtargetFeature<"zbb", "Basic bit manipulation">;

def RV64 : Generation<"rv64">;

// The first is the default.
def : Processor<"generic-rv64", RV64, [FeatureM], ["generic"]>;

//! Makes the inputs of a check, and compares results with the host's. Neither needs a kernel.

use galileo::bytemuck::{bytes_of, pod_read_unaligned};
use galileo::half::{bf16, f16};
use galileo::num_complex::Complex64;
use galileo::{DType, Kind, Queue, Result, Scalar, Tensor};

/// The host holds an element of any type as one of these.
pub type Value = Complex64;

/// The error that a result may have, in units of its type's epsilon and its largest element.
const TOLERANCE: f64 = 16.0;

pub fn real(x: impl Into<f64>) -> Value {
    x.into().into()
}

fn epsilon(dtype: DType) -> f64 {
    match dtype.part() {
        DType::F16 => f16::EPSILON.into(),
        DType::Bf16 => bf16::EPSILON.into(),
        DType::F32 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}

fn decode(dtype: DType, bytes: &[u8]) -> Value {
    let part = |bytes: &[u8]| match dtype.part() {
        DType::F16 => pod_read_unaligned::<f16>(bytes).into(),
        DType::Bf16 => pod_read_unaligned::<bf16>(bytes).into(),
        DType::F32 => pod_read_unaligned::<f32>(bytes).into(),
        DType::F64 => pod_read_unaligned::<f64>(bytes),
        _ => wrapped(dtype, bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | i128::from(byte))),
    };
    let (re, im) = bytes.split_at(dtype.part().size());
    Value::new(part(re), if im.is_empty() { 0.0 } else { part(im) })
}

/// `x` in the range of an integer type.
fn wrapped(dtype: DType, x: i128) -> f64 {
    let unused = 128 - 8 * dtype.size();
    match dtype.kind() {
        Kind::Signed => (x << unused >> unused) as f64,
        _ => ((x as u128) << unused >> unused) as f64,
    }
}

/// The cases of one family, and what they have found.
pub struct Trial {
    pub queue: Queue,
    /// The type that is being checked.
    pub dtype: DType,
    pub cases: usize,
    /// In the units of `TOLERANCE`.
    pub largest_error: f64,
    pub failures: Vec<String>,
    state: u64,
}

impl Trial {
    pub fn new(queue: Queue) -> Self {
        Self {
            queue,
            dtype: DType::F32,
            cases: 0,
            largest_error: 0.0,
            failures: Vec::new(),
            state: 1,
        }
    }

    /// A number below `bound`, from a linear congruential generator.
    pub fn draw(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % bound
    }

    /// Numbers that every type of their kind holds exactly: small integers, or fractions between -1
    /// and 1. Only truth values are ever zero.
    pub fn values(&mut self, count: usize) -> Vec<Value> {
        let fraction = |trial: &mut Self| (trial.draw(128) as f64 - 63.5) / 64.0;
        let value = |_| match self.dtype.kind() {
            Kind::Bool => real(self.draw(2) as f64),
            Kind::Unsigned => real(self.draw(11) as f64 + 1.0),
            Kind::Signed => real(self.draw(12) as f64 * 2.0 - 11.0),
            Kind::Float => real(fraction(self)),
            _ => Value::new(fraction(self), fraction(self)),
        };
        (0..count).map(value).collect()
    }

    pub fn upload(&self, values: &[Value], shape: &[usize]) -> Result<Tensor> {
        let (dtype, mut bytes) = (self.dtype, Vec::new());
        for &value in values {
            let scalar = match dtype.kind() {
                Kind::Bool => Scalar::Bool(value.re != 0.0),
                Kind::Unsigned | Kind::Signed => Scalar::Int(value.re as i64),
                Kind::Float => Scalar::Float(value.re),
                _ => Scalar::Complex(value),
            };
            bytes.extend(&bytes_of(&scalar.encode(dtype).expect("it fits"))[..dtype.size()]);
        }
        let tensor = self.queue.empty(dtype, shape)?;
        self.queue.write_bytes(&tensor, &bytes).map(|()| tensor)
    }

    /// New values, on the host and on the device.
    pub fn input(&mut self, shape: &[usize]) -> Result<(Vec<Value>, Tensor)> {
        let values = self.values(shape.iter().product());
        self.upload(&values, shape).map(|tensor| (values, tensor))
    }

    pub fn download(&self, tensor: &Tensor) -> Result<Vec<Value>> {
        let dtype = tensor.dtype();
        let mut bytes = vec![0; tensor.count() * dtype.size()];
        self.queue.read_bytes(tensor, &mut bytes)?;
        Ok(bytes.chunks(dtype.size()).map(|element| decode(dtype, element)).collect())
    }

    /// Records whether `got` has the `expected` elements. Integers wrap, and must be exact.
    pub fn compare(
        &mut self,
        case: &str,
        got: Result<Tensor>,
        expected: impl IntoIterator<Item = Value>,
    ) {
        let outcome = match got.and_then(|got| Ok((got.dtype(), self.download(&got)?))) {
            Ok((dtype, got)) => self.measure(dtype, &got, expected.into_iter().collect(), 1.0),
            Err(error) => Err(error.to_string()),
        };
        self.record(case, outcome);
    }

    pub fn record(&mut self, case: &str, outcome: Result<(), String>) {
        self.cases += 1;
        self.failures.extend(outcome.err().map(|cause| format!("{}, {case}: {cause}", self.dtype)));
    }

    /// Errors count in units of `growth` roundings.
    pub fn measure(
        &mut self,
        dtype: DType,
        got: &[Value],
        expected: Vec<Value>,
        growth: f64,
    ) -> Result<(), String> {
        if got.len() != expected.len() {
            return Err(format!("{} elements, not {}", got.len(), expected.len()));
        }
        let unit = growth
            * epsilon(dtype)
            * expected.iter().map(|x| x.norm()).fold(f64::MIN_POSITIVE, f64::max);
        for (i, (&got, expected)) in got.iter().zip(expected).enumerate() {
            let expected = match dtype.kind() {
                Kind::Bool => real(expected != Value::ZERO),
                Kind::Unsigned | Kind::Signed => real(wrapped(dtype, expected.re as i128)),
                _ => expected,
            };
            let error = if got == expected {
                0.0
            } else if dtype.kind() < Kind::Float {
                f64::INFINITY
            } else {
                (got - expected).norm() / unit
            };
            if error.is_nan() || error > TOLERANCE {
                let text = |x: Value| if x.im == 0.0 { x.re.to_string() } else { x.to_string() };
                return Err(format!("element {i} is {}, not {}", text(got), text(expected)));
            }
            self.largest_error = self.largest_error.max(error);
        }
        Ok(())
    }
}

/// The sum, with the rounding errors of the additions added back.
pub fn total(terms: impl IntoIterator<Item = Value>) -> Value {
    let (mut sum, mut lost) = (Value::ZERO, Value::ZERO);
    for term in terms {
        let next = sum + term;
        let taken = next - sum;
        (sum, lost) = (next, lost + (sum - (next - taken)) + (term - taken));
    }
    sum + lost
}

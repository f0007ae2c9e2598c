const show = (numbers, options) => console.log(numbers.map((n) => n.toLocaleString("en-US", options)).join(" "));
show([0, -0, 999, -1000, 1234567.8915, 999.9996, 1e21, 5e-324, NaN, -Infinity, -123456n]);
show([1.005, 1234, 0.1], { minimumFractionDigits: 2, maximumFractionDigits: 2 });
show([0.5, 2.5, 99999.5], { maximumFractionDigits: 0 });
show([1.5], { minimumFractionDigits: 5 });

// expect: 0 -0 999 -1,000 1,234,567.892 1,000 1,000,000,000,000,000,000,000 0 NaN -∞ -123,456
// expect: 1.01 1,234.00 0.10
// expect: 1 3 100,000
// expect: 1.50000
